//! The form, as it shows a file.

mod board;
mod controls;
mod knobs;
mod piece;
mod rules;

use bismar_game::Side;
use bismar_report::Sheet;
use bismar_report::html::Board;
use bismar_report::html::parts::changed;
use maud::{Markup, html};

use self::controls::control;
use super::file::File;
use super::subject::{Subject, playable};
use super::typed::{self, shown};
use super::view::View;
use crate::layout::builtin_options;
use crate::play::link_to_file;

pub fn form(file: &File, view: &View) -> Markup {
    let (kind, subject) = (shown(file.get("kind")).to_lowercase(), Subject::of(file, view.proposal).ok());
    html! {
        #start-card .card.fields {
            (control("start", "", "Start from").at("variant".to_owned()).menu(html! {
                @if subject.is_none() { option value="" { "Choose a game" } }
                (builtin_options(&shown(file.get("variant"))))
            }))
            #upload-box { label.field { "Or open a file" input #upload type="file" accept=".toml,.ini"; small { "A variant, a variants.ini or an experiment." } } }
            (control("text", "name", "Name of the experiment").input(&shown(file.get("name")), ""))
        }
        @if let Some(subject) = &subject { (game(file, subject, view, kind == "balance")) }
        @if ["balance", "design"].contains(&kind.as_str()) {
            section #question-section {
                h2 { "The question" }
                .card {
                    (question(file, kind == "design"))
                    @if let Some(subject) = subject.filter(|_| kind == "design") { (knobs::knobs(file, &subject.sketch)) }
                }
            }
        }
    }
}

fn game(file: &File, subject: &Subject, view: &View, has_proposals: bool) -> Markup {
    let board = Board::of(&subject.sketch, Side::A);
    let title = subject.path("rules.title");
    html! {
        section #game-section {
            (Board::definitions([&board]))
            h2 { "The game" }
            p.lede { "Click the board to place a man, and click him again to take him off. Add proposals to compare several games." }
            .card {
                .fields {
                    @if view.proposal.is_none() {
                        (control("text", &title, "Name of the game").input(&shown(file.get(&title)), &subject.parent.about().title))
                    }
                    @if has_proposals { (proposals(file, subject, view)) }
                }
                .editor { (board::editor(file, subject, view, &board)) (rules::rules(file, subject, view)) }
                (piece::editor(file, subject, view, &board))
                (outcome(file, view))
            }
        }
    }
}

fn proposals(file: &File, subject: &Subject, view: &View) -> Markup {
    let count = file.get("proposal").as_array().map_or(0, Vec::len);
    let names =
        (0..count).map(|place| (place.to_string(), shown(file.get(&format!("proposal.{place}.name")))));
    let options = [(String::new(), "What all proposals share".to_owned())].into_iter().chain(names);
    let (chosen, name) =
        (view.proposal.map(|place| place.to_string()).unwrap_or_default(), subject.path("name"));
    html! {
        @if count > 0 { (control("view", "proposal", "Showing").at("proposal".to_owned()).select(&chosen, options)) }
        @if view.proposal.is_some() { (control("text", &name, "Its name").input(&shown(file.get(&name)), "")) }
        #proposal-buttons .row {
            (control("add-proposal", "", "Add a proposal").button(true))
            (control("remove-proposal", "", "Remove it").button(view.proposal.is_some()))
        }
    }
}

/// What the changes come to, once they make a game.
fn outcome(file: &File, view: &View) -> Markup {
    let Ok(game) = playable(file, view.proposal) else { return html! {} };
    let parent = view.proposal.and_then(|_| playable(file, None).ok()).unwrap_or_else(|| game.as_changes().0);
    let (changes, text) = (Sheet::changes(&parent, &game), game.to_heir_toml());
    html! {
        #outcome .aside {
            (changed(&changes))
            .row {
                a #play-it .button href=(link_to_file(&text)) { "Play this game" }
                button #save-game data-text=(text) data-name={ (bismar_report::slug(game.title())) ".toml" } { "Download its variant file" }
            }
        }
    }
}

fn question(file: &File, is_design: bool) -> Markup {
    let value = |key: &str| shown(file.get(key));
    let asked = if is_design { "design".to_owned() } else { value("goal") };
    let questions = [
        ("verdicts", "Is it fair?"),
        ("fairest", "Which proposal is the fairest?"),
        ("design", "Make it fair"),
    ];
    let players = [("", "A trained panel"), ("shipped", "One ready-made player")];
    let doubt = file.get("nodes").as_str().and_then(|typed| typed::budgets(typed).err());
    let nodes = control("budgets", "nodes", "Nodes a move");
    html! {
        .fields {
            (control("question", "", "The question").at("kind".to_owned()).select(&asked, questions))
            (control("text", "weights", "The players").help("One player is quicker, but its verdict is about that player.").select(&value("weights"), players))
            (control("fraction", "effort", "Effort").help("It multiplies the training and the games.").input(&value("effort"), "1"))
            div data-doubt=[doubt] {
                (nodes.help("The players' strength. List several, with spaces between, to see if the answer moves.").input(&value("nodes"), "2000"))
            }
            (control("count", "max_games", "Most games").help("For each proposal and strength.").input(&value("max_games"), "as the effort buys"))
            (control("fraction", "margin", "Margin").help("At 0.05, a score from 45% to 55% is balanced.").input(&value("margin"), "0.05"))
        }
    }
}
