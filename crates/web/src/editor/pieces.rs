//! Edits of the pieces of the chess family.

use std::collections::BTreeSet;

use bismar_fairy::betza::{self, UNLIMITED};
use bismar_fairy::spec::{Lists, Tiling};
use bismar_fairy::{Manner, PieceType, Term, Vector, spelling};
use bismar_input::InputError;
use bismar_report::as_drawn;
use bismar_variants::Sketch;
use serde_json::{Value, json};

use super::file::File;
use super::subject::Subject;
use super::view::View;

impl View {
    /// The piece that is being changed, and its place among the game's.
    pub fn piece<'a>(&self, sketch: &'a Sketch) -> Option<(usize, &'a PieceType)> {
        let types = &sketch.fairy_rules()?.piece_types;
        let place = types.iter().position(|it| it.id.eq_ignore_ascii_case(&self.piece)).unwrap_or(0);
        Some((place, types.get(place)?))
    }
}

pub fn set_field(file: &mut File, subject: &Subject, id: &str, field: &str, value: Value) {
    let path = subject.path(&format!("rules.pieces.{id}"));
    // Text alone stands for the moves.
    if let moves @ Value::String(_) = file.get(&path).clone() {
        file.set(&format!("{path}.moves"), moves);
    }
    file.set(&format!("{path}.{field}"), value);
}

/// Gives it `typed` for its id, or else a free letter, and takes it up as the brush.
pub fn add(file: &mut File, subject: &Subject, view: &mut View, typed: &str) -> Result<(), InputError> {
    let types = || subject.sketch.fairy_rules().into_iter().flat_map(|rules| &rules.piece_types);
    let is_free = |id: &String| types().all(|it| it.id != *id && !it.spec.letters.contains(id));
    let letters = || ('A'..='Z').rev();
    let mut ids = letters()
        .map(String::from)
        .chain(letters().flat_map(|one| letters().map(move |two| format!("{one}{two}"))));
    let id = if typed.trim().is_empty() {
        ids.find(is_free).unwrap_or_default()
    } else {
        typed.trim().to_uppercase()
    };
    if !(1..=4).contains(&id.len()) || !id.bytes().all(|letter| letter.is_ascii_uppercase()) {
        return Err(InputError::with_remedy(format!("`{id}` cannot name a piece"), "use 1 to 4 letters"));
    } else if !is_free(&id) {
        return Err(InputError::with_remedy(format!("`{id}` is another piece's"), "choose other letters"));
    }
    file.set(
        &subject.path(&format!("rules.pieces.{id}")),
        json!({ "name": format!("piece {id}"), "moves": "" }),
    );
    (view.piece, view.brush) = (id.clone(), id);
    Ok(())
}

/// It leaves the board, and no piece promotes to it any more.
pub fn remove(file: &mut File, subject: &Subject, view: &View) -> Result<(), InputError> {
    let sketch = &subject.sketch;
    let Some((place, PieceType { id, .. })) = view.piece(sketch) else { return Ok(()) };
    let men = Vec::from_iter(subject.men()?.into_iter().filter(|man| man.kind / 2 != place));
    subject.set_start(file, sketch.start(&men, sketch.first_mover()));
    for other in sketch.fairy_rules().into_iter().flat_map(|rules| &rules.piece_types) {
        let kept =
            |list: &[String]| Vec::from_iter(list.iter().filter(|it| !it.eq_ignore_ascii_case(id)).cloned());
        let lists = Lists::from(bismar_game::BySide::from_fn(|side| kept(other.spec.promotes_to.of(side))));
        if lists.both().count() < other.spec.promotes_to.both().count() {
            set_field(file, subject, &other.id, "promotes_to", json!(lists));
        }
    }
    let is_inherited = subject.parent.fairy_rules().is_some_and(|rules| rules.spec.pieces.contains_key(id));
    file.set(&subject.path(&format!("rules.pieces.{id}")), is_inherited.then_some(false));
    Ok(())
}

/// A click on a cell round the piece lets it go there, or stops it if it can already.
pub fn toggle(file: &mut File, subject: &Subject, view: &View, cell: &str) {
    let step = cell
        .split_once(',')
        .and_then(|(x, y)| Some(Vector { x: x.parse::<i8>().ok()?.into(), y: y.parse::<i8>().ok()?.into() }));
    let (Some(step), Some((_, piece)), Some(rules)) =
        (step, view.piece(&subject.sketch), subject.sketch.fairy_rules())
    else {
        return;
    };
    let tiling = rules.spec.tiling;
    let mut terms = betza::parse(&piece.spec.moves, tiling).unwrap_or_default();
    let is_of_mode = |term: &Term| match view.mode.as_str() {
        "move" => term.is_quiet,
        "capture" => term.captures,
        _ => true,
    };
    let reaches =
        |term: &&Term| is_of_mode(term) && (1..=term.range as i32).any(|times| term.vector * times == step);
    if let Some(found) = terms.iter().find(reaches).copied() {
        let steps = images(found.vector, view, tiling);
        terms.retain(|term| {
            !(steps.contains(&term.vector)
                && Term { vector: found.vector, manner: found.manner, ..*term } == found)
        });
    } else {
        let (step, range) =
            if view.reach == "slide" { (shortest(step, tiling), UNLIMITED) } else { (step, 1) };
        let (is_quiet, captures) = (view.mode != "capture", view.mode != "move");
        let term = Term {
            vector: step,
            range,
            is_quiet,
            captures,
            takes_en_passant: false,
            is_first_move: false,
            manner: Manner::Free,
        };
        terms.extend(images(step, view, tiling).into_iter().map(|vector| Term { vector, ..term }));
    }
    set_field(file, subject, &piece.id, "moves", spelling::write(&terms, tiling).into());
}

/// The least step that a ride to this cell repeats.
fn shortest(step: Vector, tiling: Tiling) -> Vector {
    let parts = (1..=step.x.abs().max(step.y.abs()))
        .rev()
        .map(|times| (Vector { x: step.x / times, y: step.y / times }, times));
    let mut whole =
        parts.filter(|&(part, times)| part * times == step && spelling::leap(part, tiling).is_some());
    whole.next().map_or(step, |(part, _)| part)
}

fn images(step: Vector, view: &View, tiling: Tiling) -> BTreeSet<Vector> {
    let [x, y] = as_drawn(step, tiling);
    let is_wanted = |&image: &Vector| match view.images.as_str() {
        "none" => image == step,
        "mirror" => image == step || as_drawn(image, tiling) == [-x, y],
        _ => true,
    };
    spelling::images(step, tiling).into_iter().filter(is_wanted).collect()
}
