//! Which tables an ending needs, in what order, and at what price.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicU32;

use bismar_game::Random;

use super::catalogue::{Entry, Sample, State, Table};
use super::family::{Family, Material};
use super::graph::{Expander, Node, Restless};
use super::index::Index;
use super::shelf::Shelf;
use super::{Error, Price, Value};

/// A sample has so many positions, or fewer if so many moves have been made.
const SAMPLES: u32 = 3000;
const SAMPLED_MOVES: u64 = 30_000;
/// Pieces that multiply lead to ever more.
const MOST_TABLES: usize = 1000;
/// The time that it takes to set a position up and list its moves, to keep and sweep an edge, and to make a move.
const SECONDS: [f64; 3] = [900e-9, 50e-9, 150e-9];

/// Tables that lead to one another make a group, and are solved together. Each group needs only those before it.
pub(super) struct Plan {
    pub groups: Vec<Vec<Material>>,
    pub price: Price,
}

impl<F: Family> Shelf<F> {
    /// It stops as soon as the price is beyond the limits.
    pub(super) fn plan(&mut self, root: &Material) -> Result<Plan, Error> {
        let (mut waiting, mut links) = (vec![root.clone()], BTreeMap::<Material, Vec<Material>>::new());
        let mut price = Price { bytes: self.bytes_held(), ..Price::default() };
        let mut most_working = 0.0;
        while let Some(material) = waiting.pop() {
            let Some(Table { index, state: State::Planned(sample) }) = self.catalogue.table(&material.0)
            else {
                continue;
            };
            if links.contains_key(&material) {
                continue;
            }
            let (positions, sample) = (f64::from(index.len()), sample.clone());
            price.tables += 1;
            price.positions += positions;
            price.bytes += positions * size_of::<Value>() as f64;
            price.seconds +=
                sample.nodes * SECONDS[0] + sample.edges * SECONDS[1] + sample.moves * SECONDS[2];
            most_working = f64::max(most_working, working_bytes(&sample));
            self.afford(
                root,
                Price { bytes: price.bytes + most_working, ..price },
                links.len() < MOST_TABLES,
            )?;
            let holders =
                sample.leads_to.iter().map(|next| self.admit(next, root)).collect::<Result<Vec<_>, _>>()?;
            waiting.extend(holders.iter().cloned());
            links.insert(material, holders);
        }
        let groups = groups(&links);
        let mut fits = true;
        for group in &groups {
            let (mut bytes, mut numbers) = (0.0, 0.0);
            for table in group.iter().filter_map(|material| self.catalogue.table(&material.0)) {
                let State::Planned(sample) = &table.state else { continue };
                // A group's values are copied out to its tables.
                bytes += working_bytes(sample)
                    + if group.len() > 1 { 2.0 * f64::from(table.index.len()) } else { 0.0 };
                numbers += f64::from(table.index.len()) + sample.nodes;
            }
            most_working = f64::max(most_working, bytes);
            fits &= numbers < u32::MAX.into();
        }
        price.bytes += most_working;
        self.afford(root, price, fits)?;
        Ok(Plan { groups, price })
    }

    fn afford(&self, root: &Material, price: Price, fits: bool) -> Result<(), Error> {
        let limits = &self.settings;
        if !fits && price.bytes <= limits.memory {
            return Err(Error::TooMany { material: self.catalogue.family.name(root) });
        }
        if price.bytes > limits.memory || price.seconds > limits.seconds {
            return Err(Error::TooLarge { material: self.catalogue.family.name(root), price });
        }
        Ok(())
    }

    /// Enters a material that `root` leads to, and returns the one whose table holds its positions.
    pub(super) fn admit(&mut self, material: &Material, root: &Material) -> Result<Material, Error> {
        let swapped = self.catalogue.swapped(material);
        match self.catalogue.entries.get(material) {
            Some(Entry::Table(_)) => return Ok(material.clone()),
            Some(Entry::Mirror(_)) => return Ok(swapped),
            None => {}
        }
        if swapped != *material
            && (self.catalogue.table(&swapped.0).is_some()
                || self.is_stored(&swapped) && !self.is_stored(material))
            && let Some(mirror) = self.catalogue.family.mirror(&material.0)
        {
            self.add_table(&swapped, root)?;
            self.catalogue.entries.insert(material.clone(), Entry::Mirror(mirror));
            return Ok(swapped);
        }
        self.add_table(material, root).map(|()| material.clone())
    }

    /// Gives a material a table of its own: the stored one, or else one that is planned.
    pub(super) fn add_table(&mut self, material: &Material, root: &Material) -> Result<(), Error> {
        if self.catalogue.table(&material.0).is_some() {
            return Ok(());
        }
        let family = &self.catalogue.family;
        let index =
            Index::new(family, &material.0).map_err(|_| Error::TooMany { material: family.name(root) })?;
        let mut table = Table { index, state: State::Open(0) };
        table.state = match self.load(material, table.index.len())? {
            Some(values) => State::Solved(values),
            None => State::Planned(self.sample(material, &table).map_err(|Restless| Error::restless())?),
        };
        self.catalogue.entries.insert(material.clone(), Entry::Table(table));
        Ok(())
    }

    fn sample(&self, material: &Material, table: &Table) -> Result<Sample, Restless> {
        let (spare_number, mut random, len) = (AtomicU32::new(0), Random::new(1), table.index.len());
        let mut expander = Expander::new(&self.catalogue, &material.0, table, &spare_number);
        let mut drawn = 0;
        while drawn < len.min(SAMPLES) && expander.moves_made < SAMPLED_MOVES {
            expander.expand(random.below(len as usize) as u32)?;
            drawn += 1;
        }
        let scale = f64::from(len) / f64::from(drawn.max(1));
        Ok(Sample {
            nodes: scale * expander.block.nodes.len() as f64,
            edges: scale * expander.block.edges.len() as f64,
            moves: scale * expander.moves_made as f64,
            leads_to: expander.unknown,
        })
    }

    fn bytes_held(&self) -> f64 {
        let held = |entry: &Entry| match entry {
            Entry::Table(Table { state: State::Solved(values), .. }) => size_of_val(&values[..]) as f64,
            _ => 0.0,
        };
        self.catalogue.entries.values().map(held).sum()
    }
}

fn working_bytes(sample: &Sample) -> f64 {
    // A pass may settle a good part of the nodes at once, and keeps a copy of each until its end.
    1.5 * sample.nodes * size_of::<Node>() as f64 + sample.edges * size_of::<u32>() as f64
}

/// The strongly connected parts of a graph, each after those that it leads to.
fn groups(links: &BTreeMap<Material, Vec<Material>>) -> Vec<Vec<Material>> {
    let reach = |start| {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some((material, next)) = waiting.pop().map(|material| (material, links.get(material))) {
            if let Some(next) = next.filter(|_| reached.insert(material)) {
                waiting.extend(next);
            }
        }
        reached
    };
    // Two materials reach the same ones only if each reaches the other.
    let mut groups = BTreeMap::<_, Vec<Material>>::new();
    for material in links.keys() {
        let reached = reach(material);
        groups.entry((reached.len(), reached)).or_default().push(material.clone());
    }
    groups.into_values().collect()
}
