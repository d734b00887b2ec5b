//! A toy kind, which makes proposals of its own: it raises the move limit until side A no longer wins.

use std::collections::BTreeSet;

use bismar_game::{BySide, GameResult};
use bismar_input::Source;
use bismar_ticket::{GameRecord, Job, Output, PlayJob, Player, StreamId, Ticket};
use bismar_variants::Variant;
use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::KINDS;
use crate::base::{Additions, BasePlan, Cost, Openings, Pace, Roster, Rows, Setting};
use crate::check::{Checked, Fault, within};
use crate::file::{FileKeys, Loader};
use crate::kind::{Conclusions, Kind, KindInfo, Machine};
use crate::machine::{Ledger, Progress, Role, StreamReport, Warning};
use crate::{Findings, FoldError, Plan, Report, State, load_text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClimbPlan {
    steps: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Climb(Additions);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClimbFindings {
    last: usize,
}

impl Kind for ClimbPlan {
    const INFO: KindInfo =
        KindInfo { name: "climb", title: "Climb", keys: &["steps"], template: "", judges_proposals: true };
    type Keys = Self;
    type Machine = Climb;

    fn read(loader: &mut Loader, keys: &Self) -> Result<Self, Fault> {
        let weights = loader.shelf.find("untuned", &loader.variant)?;
        loader.propose_variant(weights);
        Ok(keys.clone())
    }

    fn check(&self, _: &BasePlan) -> Checked {
        within("steps", self.steps, 1..=9)
    }

    fn max_games(&self, _: &BasePlan) -> u64 {
        self.steps
    }

    fn nodes(&self, _: Role) -> Option<u64> {
        None
    }

    fn outline(&self, _: &BasePlan, _: &Variant) -> Rows {
        Rows::new()
    }

    fn cost(&self, _: &BasePlan, pace: Pace) -> Cost {
        pace.cost(self.steps, 0.0, [1])
    }

    fn warnings(&self, _: Roster, _: &ClimbFindings, _: bool) -> Vec<Warning> {
        Vec::new()
    }
}

impl Machine for Climb {
    type Design = ClimbPlan;
    type Findings = ClimbFindings;

    fn new(_: &BasePlan, _: &ClimbPlan, ledger: &mut Ledger) -> Self {
        ledger.open(Role::Screening.stream(0), 1);
        Climb::default()
    }

    fn additions(&self) -> &Additions {
        &self.0
    }

    fn job(&self, plan: &BasePlan, _: &ClimbPlan, _: &Ledger, stream: StreamId, number: u64) -> Option<Job> {
        let guide = Openings::guide(plan.roster_with(&self.0).setting(Role::proposal(stream)).weights);
        Some(Job::Play(Box::new(PlayJob {
            seed: Role::Screening.seed(plan.seed, number),
            opening: plan.openings.opening(number, BySide::both(guide)),
            games: vec![BySide::both(Player::Random)],
            max_plies: plan.max_plies,
            variation: None,
            adjudication: None,
            equal_cost: false,
        })))
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &ClimbPlan,
        ledger: &mut Ledger,
        _: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        if output.games()[0].result == GameResult::A && ledger.games < design.steps {
            let (limit, mut rules) = (100 * ledger.games, plan.variant.clone());
            rules.0.insert("move_limit".to_owned(), limit.into());
            let variant = Variant::from_definition(&rules).unwrap();
            let setting =
                Setting { first_chooser: Some(variant.referee().chooser()), ..plan.setting(0).clone() };
            let proposal = self.0.propose(plan, &format!("limit {limit}"), &variant, setting).unwrap();
            ledger.open(Role::Screening.stream(proposal), 1);
        }
        None
    }

    fn progress(&self, _: &BasePlan, design: &ClimbPlan, ledger: &Ledger) -> Progress {
        Progress { games: ledger.games, max_games: design.steps, ..Progress::default() }
    }

    fn findings(&self, plan: &BasePlan, _: &ClimbPlan, _: &[StreamReport]) -> ClimbFindings {
        ClimbFindings { last: plan.roster_with(&self.0).count() - 1 }
    }
}

impl Conclusions for ClimbFindings {
    fn endings(&self) -> Vec<&String> {
        Vec::new()
    }
}

fn plan(keys: &str) -> Plan {
    let loaded =
        load_text(&Source::new("test.toml", format!("variant = 'brandubh'\n{keys}")).unwrap()).unwrap();
    loaded.plan.validate(&loaded.blobs).unwrap();
    loaded.plan
}

/// Side A wins unless the move limit is 300.
fn play(ticket: &Ticket) -> Output {
    let is_even = ticket.variant.0.get("move_limit").is_some_and(|limit| limit == 300);
    Output::Games(vec![GameRecord {
        position: None,
        moves: Vec::new(),
        scores: Vec::new(),
        opening_plies: 0,
        rejected_openings: BySide::default(),
        result: if is_even { GameResult::Draw } else { GameResult::A },
        ending: "move-limit".to_owned(),
        draw_cause: None,
        fault: None,
        telemetry: None,
        nodes: 0,
    }])
}

#[test]
fn a_machines_own_proposals_get_tickets_outlive_a_restart_and_stand_in_the_report() {
    let plan = plan("kind = 'climb'\nsteps = 9");
    let (mut state, mut tickets) = (State::new(&plan), Vec::new());
    while let Some(open) = state.open_streams().pop() {
        let ticket = state.ticket(&plan, open.stream, open.counted).unwrap();
        state.fold(&plan, open.stream, &play(&ticket)).unwrap();
        state = State::decode(&state.encode()).unwrap();
        tickets.push(ticket);
    }

    let report: Report = serde_json::from_str(&serde_json::to_string(&state.report(&plan)).unwrap()).unwrap();
    assert_eq!(
        (&report.findings, report.plan.id()),
        (&Findings::Climb(ClimbFindings { last: 3 }), plan.id())
    );
    let roster = report.roster();
    let names = report.streams.iter().map(|stream| roster.proposal(stream.proposal).name.as_str());
    assert_eq!(Vec::from_iter(names), ["brandubh", "limit 100", "limit 200", "limit 300"]);
    assert_eq!(Vec::from_iter(roster.proposals().map(|proposal| proposal.setting)), [0, 1, 1, 1]);
    for (stream, ticket) in report.streams.iter().zip(tickets) {
        assert_eq!(roster.variant(stream.proposal).unwrap().definition(), &ticket.variant);
        assert_eq!(state.ticket(&plan, stream.stream, 0), Some(ticket));
    }
}

#[test]
fn no_two_proposals_have_one_name() {
    let (plan, mut added) = (plan("kind = 'climb'\nsteps = 1"), Additions::default());
    let variant = plan.proposal_variant(0).unwrap();
    let numbers =
        ["x", "X", "brandubh", "y"].map(|name| added.propose(&plan, name, &variant, plan.setting(0).clone()));
    assert_eq!((numbers, added.settings.len()), ([Some(1), None, None, Some(2)], 0));
}

#[test]
fn a_state_does_nothing_for_a_plan_of_another_kind() {
    let (own, other) = (plan("kind = 'climb'\nsteps = 1"), plan("kind = 'match'"));
    let (mut state, stream) = (State::new(&own), Role::Screening.stream(0));
    let output = play(&state.ticket(&own, stream, 0).unwrap());
    assert_eq!(state.ticket(&other, stream, 0), None);
    assert_eq!(state.fold(&other, stream, &output), Err(FoldError::OtherPlan));
    assert_eq!((state.report(&other).games, state), (0, State::new(&own)));
}

#[test]
fn the_lists_of_keys_are_those_that_are_read() {
    let mut generator = SchemaGenerator::default();
    let common = (FileKeys::NAMES, FileKeys::json_schema(&mut generator));
    let own = KINDS.iter().map(|kind| (kind.info.keys, (kind.schema)(&mut generator)));
    for (names, schema) in own.chain([common]) {
        let fields = schema.as_value()["properties"].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(BTreeSet::from_iter(fields), BTreeSet::from_iter(names.iter().copied()));
    }
}
