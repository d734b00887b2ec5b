//! The game viewer's markup, and the games that a page carries for it.

use std::collections::{BTreeMap, BTreeSet};

use bismar_experiment::{ProofReport, TypicalGames};
use bismar_game::{GameResult, Side};
use bismar_ticket::{Goal, Hash, PlyScore};
use bismar_variants::Variant;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::board::Board;
use super::context::Context;
use super::parts::json;
use crate::archive::{Played, game};
use crate::error::Result;
use crate::film::Film;
use crate::words;
use crate::words::{Sides, flaw_name, plies, result_code};

/// A page stops taking games at this size, so that a report can always be mailed.
const MAX_BYTES: usize = 700_000;

/// The boards and games of one page.
#[derive(Default)]
pub struct Reel {
    boards: BTreeMap<String, Board>,
    entries: Vec<Entry>,
    bytes: usize,
}

struct Entry {
    key: String,
    group: String,
    title: String,
    note: String,
    result: Option<GameResult>,
    ending: Option<String>,
    json: String,
}

/// `Game` of `viewer.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    key: &'a str,
    board: &'a str,
    caption: String,
    proposal: Option<usize>,
    position: Option<&'a str>,
    forced: BTreeMap<usize, String>,
    opening_plies: u32,
    conclusion: String,
    chances: Vec<Option<[u8; 3]>>,
    #[serde(flatten)]
    film: Film,
}

impl Reel {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A variant's board, which the page will now define.
    pub fn board(&mut self, variant: &Variant) -> Board {
        let board = Board::new(variant);
        self.boards.entry(board.id().to_owned()).or_insert(board).clone()
    }

    pub fn definitions(&self) -> Markup {
        Board::definitions(self.boards.values())
    }

    /// Returns the game's key.
    pub fn add_game(&mut self, game: &Played, group: &str, title: &str) -> Result<String> {
        let (key, record) = (game.key(), &game.record);
        if self.entries.iter().all(|entry| entry.key != key) {
            let film = Film::record(
                &mut *game.referee()?,
                &record.moves,
                &record.scores,
                record.result != GameResult::Draw,
            )?;
            let conclusion = words::conclusion(game, Sides::of(&game.variant));
            let board = self.board(&game.variant);
            let percents = |chances: [f64; 3]| chances.map(|chance| (100.0 * chance).round() as u8);
            let chances = game.chances().into_iter().map(|chances| chances.map(percents));
            let chances = chances.filter(|_| game.calibration.is_some()).collect();
            let opening_plies = record.opening_plies;
            let forced =
                |(ply, score): (usize, &PlyScore)| Some((ply, words::forced(score.get()?, &game.variant)?));
            let shown = Shown {
                key: &key,
                board: board.id(),
                caption: format!("Game {}: {}, {}", game.number, game.proposal(), game.stream.label),
                proposal: Some(game.stream.proposal),
                position: record.position.as_deref(),
                forced: record.scores.iter().enumerate().filter_map(forced).collect(),
                opening_plies,
                conclusion,
                chances,
                film,
            };
            let (result, ending) = (Some(record.result), Some(record.ending.clone()));
            let (group, title, json) = (group.to_owned(), title.to_owned(), json(&shown).0);
            self.push(Entry { key: key.clone(), group, title, note: note(game), result, ending, json });
        }
        Ok(key)
    }

    /// Takes as many of the typical games as there is room for, and returns buttons that show them.
    pub(crate) fn add_typical(
        &mut self,
        context: &Context,
        group: &str,
        games: TypicalGames,
    ) -> Result<Markup> {
        let win = |side| format!("A win for the {}", context.sides.name(side));
        let picks = [
            (win(Side::A), games.median.a),
            (win(Side::B), games.median.b),
            ("A draw".to_owned(), games.median.draw),
            ("The shortest".to_owned(), games.shortest),
        ];
        let mut buttons = Vec::new();
        for (title, number) in picks {
            if let Some(number) = number.filter(|_| self.bytes < MAX_BYTES) {
                let key = self.add_game(&game(context.report, context.archive, number)?, group, &title)?;
                buttons.push(watch(&key, &title));
            }
        }
        Ok(
            html! { @if !buttons.is_empty() { .row.watch { span.quiet { "Watch" } @for button in buttons { (button) } } } },
        )
    }

    /// Takes a proof's line, and returns a button that shows it.
    pub(crate) fn add_proof(
        &mut self,
        group: &str,
        variant: &Variant,
        proof: &ProofReport,
    ) -> Result<Markup> {
        let mut referee = variant.referee();
        let moves = proof.line.iter().map(|text| referee.play_text(text)).collect::<Result<Vec<_>, _>>()?;
        if moves.is_empty() {
            return Ok(html! {});
        }
        // Like a game's, the key must not depend on what else a live page has.
        let identity = Hash::of(group.as_bytes()).chain(flaw_name(proof.goal).as_bytes());
        let (key, board) = (format!("proof-{identity:.12}"), self.board(variant));
        let conclusion = format!("This is one line of the {}.", flaw_name(proof.goal));
        let film = Film::record(&mut *variant.referee(), &moves, &[], proof.goal == Goal::Win)?;
        let json = json(&Shown {
            key: &key,
            board: board.id(),
            caption: format!("The {} of {group}", flaw_name(proof.goal)),
            proposal: None,
            position: None,
            forced: BTreeMap::new(),
            opening_plies: 0,
            conclusion,
            chances: Vec::new(),
            film,
        })
        .0;
        let title = format!("The {}", flaw_name(proof.goal));
        let note = format!("A proof, {}", plies(moves.len() as u64));
        self.push(Entry {
            key: key.clone(),
            group: group.to_owned(),
            title,
            note,
            result: None,
            ending: None,
            json,
        });
        Ok(watch(&key, "Watch it"))
    }

    fn push(&mut self, entry: Entry) {
        self.bytes += entry.json.len();
        self.entries.push(entry);
    }

    /// The viewer, which opens on the first game. `chooser` lists games in a `data-part="games"`.
    pub fn viewer(&self, chooser: Markup) -> Markup {
        let layouts: Vec<_> = self.boards.values().map(Board::layout).collect();
        let games: Vec<&str> = self.entries.iter().map(|entry| entry.json.as_str()).collect();
        html! {
            game-viewer tabindex="-1" {
                script type="application/json" data-part="data" {
                    (PreEscaped(format!(r#"{{"boards":{},"games":[{}]}}"#, json(&layouts).0, games.join(","))))
                }
                noscript { p { "The viewer needs JavaScript." } }
                .viewer {
                    div {
                        h4 data-part="caption" {}
                        svg.board data-part="board" role="img" aria-label="The position" {}
                        div data-part="hands" hidden {}
                        (steps())
                        p.status data-part="status" aria-live="polite" {}
                        p.row.quiet { a data-part="link" { "Link to this move" } a data-part="play" hidden { "Play on from here" } }
                    }
                    div { (chooser) (graph()) .moves data-part="moves" {} }
                }
            }
        }
    }

    /// The list of the page's own games, with its filters.
    pub(crate) fn chooser(&self, sides: Sides) -> Markup {
        let mut groups: Vec<&str> = self.entries.iter().map(|entry| entry.group.as_str()).collect();
        groups.dedup();
        let results: BTreeSet<GameResult> = self.entries.iter().filter_map(|entry| entry.result).collect();
        let endings: BTreeSet<&str> =
            self.entries.iter().filter_map(|entry| entry.ending.as_deref()).collect();
        html! {
            .row {
                @if groups.len() > 1 { (filter("Proposal", "group", groups.iter().map(|&name| (name, name.to_owned())))) }
                (filter("Result", "result", results.into_iter().map(|result| (result_code(result), words::result(result, sides)))))
                (filter("Ending", "ending", endings.into_iter().map(|name| (name, words::ending(name)))))
            }
            ul.games data-part="games" {
                @for entry in &self.entries {
                    li data-group=(entry.group) data-result=[entry.result.map(result_code)] data-ending=[&entry.ending] {
                        button data-key=(entry.key) {
                            @if groups.len() > 1 { (entry.group) " · " }
                            (entry.title) small { (entry.note) }
                        }
                    }
                }
            }
            p.quiet data-part="none" hidden { "No game on this page fits. " code { "bismar export" } " has them all." }
        }
    }
}

/// An entry for a list of games that are on other pages.
pub fn game_link(game: &Played, href: &str) -> Markup {
    let result = words::result(game.record.result, Sides::of(&game.variant));
    html! { li { a href=(href) data-key=(game.key()) { (game.proposal()) " · " (result) small { (note(game)) } } } }
}

fn note(game: &Played) -> String {
    let (length, ending) = (plies(game.record.moves.len() as u64), words::ending(&game.record.ending));
    format!("{ending}, {length} · game {}, {}", game.number, game.stream.label)
}

fn watch(key: &str, title: &str) -> Markup {
    html! { button data-watch=(key) { (title) } }
}

fn filter<'a>(label: &str, field: &str, options: impl Iterator<Item = (&'a str, String)>) -> Markup {
    html! {
        label.field {
            (label)
            select data-filter=(field) { option value="" { "Any" } @for (value, text) in options { option value=(value) { (text) } } }
        }
    }
}

fn steps() -> Markup {
    let buttons = [
        ("Home", "To the start", "M1 1h2v12H1zM13 1v12L4 7z"),
        ("ArrowLeft", "One ply back", "M11 1v12L2 7z"),
        ("ArrowRight", "One ply on", "M3 1v12l9-6z"),
        ("End", "To the end", "M11 1h2v12h-2zM1 1v12l9-6z"),
    ];
    html! {
        .row.steps {
            @for (key, label, icon) in buttons {
                button data-press=(key) aria-label=(label) title=(label) { svg viewBox="0 0 14 14" { path d=(icon) {} } }
            }
            input type="range" data-part="slider" min="0" value="0" aria-label="Ply";
        }
    }
}

fn graph() -> Markup {
    html! {
        .graph data-part="scores" {
            svg data-part="graph" preserveAspectRatio="none" role="img" aria-label="The engine's score through the game" {
                path.area.a data-part="lead-a" {}
                path.area.b data-part="lead-b" {}
                line data-part="cursor" y1="-2" y2="2" {}
            }
            span.a data-part="side-a" {}
            span.b data-part="side-b" {}
        }
    }
}
