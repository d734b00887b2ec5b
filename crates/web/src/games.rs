//! Any of an experiment's games in the viewer, found by number or through filters.

use axum::Extension;
use axum::extract::{Path, Query, State};
use bismar_experiment::Report;
use bismar_game::GameResult;
use bismar_input::InputError;
use bismar_report::html::{Reel, game_link};
use bismar_report::words::{self, Sides, count, result_code};
use bismar_report::{Archive, Played, game, game_at, games};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::layout::{Page, Visitor};
use crate::{Failure, Site, with_archive};

const LISTED: usize = 50;

/// One page looks through so many games at most, so a rare ending cannot make it slow.
const SCANNED: u64 = 5000;

/// The filter offers so many proposals, best first.
const PROPOSALS_OFFERED: usize = 200;

/// A form sends an empty field as empty text, which here means "any".
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Search {
    proposal: String,
    result: String,
    ending: String,
    /// The number at which the list begins.
    from: String,
    /// The game on the board, which is otherwise the list's first.
    game: String,
    /// The same by its key, which a link keeps to.
    at: String,
}

pub async fn browse(
    State(site): State<Site>,
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<String>,
    Query(search): Query<Search>,
) -> Result<Page, Failure> {
    let service = site.coordinator.service();
    let _turn = site.drawing.acquire().await;
    let report = service.report(&id).await?;
    let title = format!("Games of {}", report.name);
    let body = with_archive(&service, &id, move |archive| search.page(&report, archive)).await?;
    Ok(Page::new(&title, body).with_menu(visitor, "/"))
}

impl Search {
    fn page(&self, report: &Report, archive: &dyn Archive) -> bismar_report::Result<Markup> {
        let (found, next) = self.find(report, archive)?;
        let mut reel = Reel::default();
        let chosen = match number(&self.game)? {
            _ if !self.at.is_empty() => Some(game_at(report, archive, &self.at)?),
            Some(number) => Some(game(report, archive, number)?),
            None => None,
        };
        if let Some(shown) = chosen.as_ref().or(found.first()) {
            reel.add_game(shown, "", "")?;
        }
        let unchosen = Search { game: String::new(), at: String::new(), ..self.clone() };
        let chooser = html! {
            ul.games data-part="games" {
                @for game in &found { (game_link(game, &Search { at: game.key(), ..unchosen.clone() }.address())) }
            }
        };
        let further = next.map(|from| Search { from: from.to_string(), ..unchosen }.address());
        let further = html! { @if let (Some(href), Some(next)) = (further, next) { a href=(href) { "Look on from game " (count(next)) } } };
        Ok(html! {
            p.eyebrow { a href={ "/experiments/" (report.run.id) } { (report.name) } }
            h1 { (words::counted(report.games, "game")) }
            (reel.definitions())
            (self.form(report))
            .card {
                @if reel.is_empty() { p { "No game " @if next.is_some() { "in this stretch " } "fits." } (further) }
                @else { (reel.viewer(html! { (chooser) p.quiet { (further) } })) }
            }
        })
    }

    /// The games that fit, and the number to go on from if some were not looked at.
    fn find<'a>(
        &self,
        report: &'a Report,
        archive: &'a dyn Archive,
    ) -> bismar_report::Result<(Vec<Played<'a>>, Option<u64>)> {
        let (from, proposal) = (number(&self.from)?.unwrap_or(0), number(&self.proposal)?);
        let streams = report
            .streams
            .iter()
            .filter(|stream| proposal.is_none_or(|wanted| stream.proposal as u64 == wanted));
        let fits = |wanted: &str, value: &str| wanted.is_empty() || wanted == value;
        let (mut found, mut allowance) = (Vec::new(), SCANNED);
        for stream in streams.filter(|stream| stream.first_game + stream.games > from) {
            let (first, end) = (stream.first_game.max(from), stream.first_game + stream.games);
            for game in games(report, archive, first..end.min(first + allowance + 1)) {
                let game = game?;
                if found.len() == LISTED || allowance == 0 {
                    return Ok((found, Some(game.number)));
                }
                allowance -= 1;
                if fits(&self.result, result_code(game.record.result))
                    && fits(&self.ending, &game.record.ending)
                {
                    found.push(game);
                }
            }
        }
        Ok((found, None))
    }

    fn address(&self) -> String {
        format!("?{}", serde_urlencoded::to_string(self).expect("the fields are text"))
    }

    fn form(&self, report: &Report) -> Markup {
        let sides = Sides::of_report(report);
        let results = [GameResult::A, GameResult::B, GameResult::Draw];
        let results = results.map(|result| (result_code(result).to_owned(), words::result(result, sides)));
        let endings = report.endings().into_iter().map(|name| (name.to_owned(), words::ending(name)));
        html! {
            form.card.fields {
                @if report.roster().count() > 1 { (choice("Proposal", "proposal", &self.proposal, proposals(report))) }
                (choice("Result", "result", &self.result, results))
                (choice("Ending", "ending", &self.ending, endings))
                label.field { "From game number" input type="number" name="from" min="0" placeholder="0" value=(self.from); }
                .row { button.primary { "Find" } }
            }
        }
    }
}

fn number(text: &str) -> Result<Option<u64>, InputError> {
    let bad = |_| InputError::with_remedy(format!("`{text}` is not a number"), "use a whole number, from 0");
    (!text.is_empty()).then(|| text.trim().parse().map_err(bad)).transpose()
}

fn choice(
    label: &str,
    name: &str,
    chosen: &str,
    options: impl IntoIterator<Item = (String, String)>,
) -> Markup {
    html! {
        label.field {
            (label)
            select name=(name) {
                option value="" { "Any" }
                @for (value, text) in options { option value=(value) selected[value == chosen] { (text) } }
            }
        }
    }
}

fn proposals(report: &Report) -> Vec<(String, String)> {
    let is_offered = |index: usize| report.rank(index).is_some_and(|rank| rank <= PROPOSALS_OFFERED);
    let best = report.roster().proposals().enumerate().filter(|&(index, _)| is_offered(index));
    best.map(|(index, proposal)| (index.to_string(), proposal.name.clone())).collect()
}
