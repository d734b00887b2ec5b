//! One game's tables, each made when it is first wanted.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU32;

use rayon::prelude::*;

use super::catalogue::{Catalogue, Entry, State};
use super::family::{Family, Material};
use super::graph::{Expander, Restless};
use super::{Error, Event, Observer, Settings, Value, retrograde};

/// The positions that one thread expands at a time.
const BLOCK: usize = 1 << 13;
/// The observer hears from each thread after so many blocks.
const BLOCKS_PER_REPORT: usize = 16;

pub(super) struct Shelf<F> {
    pub catalogue: Catalogue<F>,
    pub settings: Settings,
    /// A hash of the rules and the program.
    pub identity: blake3::Hash,
}

pub(super) fn tell(observer: Observer, event: Event) -> Result<(), Error> {
    match observer(event) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Error::Abandoned),
    }
}

impl<F: Family> Shelf<F> {
    pub fn new(family: F, settings: Settings, identity: blake3::Hash) -> Self {
        Shelf { catalogue: Catalogue { family, entries: BTreeMap::new() }, settings, identity }
    }

    /// Solves a material that has a table, and all that it leads to.
    pub fn solve(&mut self, root: &Material, observer: Observer) -> Result<(), Error> {
        'planning: loop {
            let plan = self.plan(root)?;
            if !plan.groups.is_empty() {
                tell(observer, Event::Priced(plan.price))?;
            }
            for group in &plan.groups {
                if !self.solve_group(group, observer)? {
                    continue 'planning;
                }
            }
            return Ok(());
        }
    }

    fn set_state(&mut self, material: &Material, state: State) -> State {
        let Some(Entry::Table(table)) = self.catalogue.entries.get_mut(material) else {
            unreachable!("it was planned")
        };
        std::mem::replace(&mut table.state, state)
    }

    /// False if a move leads to a material that the samples missed. The plan must then be made again.
    fn solve_group(&mut self, group: &[Material], observer: Observer) -> Result<bool, Error> {
        let (mut planned, mut ends) = (Vec::new(), vec![0]);
        for material in group {
            let offset = ends[ends.len() - 1];
            planned.push(self.set_state(material, State::Open(offset)));
            ends.push(offset + self.catalogue.table(&material.0).map_or(0, |table| table.index.len()));
        }
        let mut values = vec![Value::NONE; ends[group.len()] as usize];
        let (solved, unknown) = match self.find_values(group, &mut values, observer) {
            Ok(unknown) => (Ok(unknown.is_empty()), unknown),
            Err(error) => (Err(error), BTreeSet::new()),
        };
        for ((material, mut state), span) in group.iter().zip(planned).zip(ends.windows(2)) {
            match &mut state {
                _ if matches!(solved, Ok(true)) => {
                    let own = values[span[0] as usize..span[1] as usize].to_vec();
                    if let Err(error) = self.save(material, &own) {
                        _ = observer(Event::NotKept(&error));
                    }
                    state = State::Solved(own);
                }
                State::Planned(sample) => sample.leads_to.extend(unknown.iter().cloned()),
                _ => {}
            }
            self.set_state(material, state);
        }
        solved
    }

    /// Returns the materials that it met and does not know. It gives up at the first.
    fn find_values(
        &self,
        group: &[Material],
        values: &mut Vec<Value>,
        observer: Observer,
    ) -> Result<BTreeSet<Material>, Error> {
        let (spare_number, mut blocks) = (AtomicU32::new(values.len() as u32), Vec::new());
        let batch = BLOCK * BLOCKS_PER_REPORT * rayon::current_num_threads();
        let mut rest = &mut values[..];
        for material in group {
            let (name, catalogue) = (self.catalogue.family.name(material), &self.catalogue);
            let table = catalogue.table(&material.0).expect("it is open");
            let own = rest.split_off_mut(..table.index.len() as usize).expect("each table has its values");
            let of = own.len() as u64;
            for (part, first) in own.chunks_mut(batch).zip((0..).step_by(batch)) {
                tell(observer, Event::Moving { material: &name, done: first as u64, of })?;
                let expand = |(block, values): (usize, &mut [Value])| {
                    let mut expander = Expander::new(catalogue, &material.0, table, &spare_number);
                    for (value, number) in values.iter_mut().zip(first + block * BLOCK..) {
                        *value = expander.expand(number as u32)?;
                    }
                    // A copy has no room to spare, as a list that has grown may.
                    Ok((expander.block.clone(), expander.unknown))
                };
                let expanded: Result<Vec<_>, Restless> =
                    part.par_chunks_mut(BLOCK).enumerate().map(expand).collect();
                let (more, unknown): (Vec<_>, Vec<_>) =
                    expanded.map_err(|Restless| Error::restless())?.into_iter().unzip();
                if unknown.iter().any(|met| !met.is_empty()) {
                    return Ok(unknown.into_iter().flatten().collect());
                }
                blocks.extend(more);
            }
        }
        values.resize(spare_number.into_inner() as usize, Value::DRAW);
        let name = self.catalogue.family.name(&group[0]);
        retrograde::solve(blocks, values, |turns| {
            tell(observer, Event::Counting { material: &name, turns })
        })?;
        Ok(BTreeSet::new())
    }
}
