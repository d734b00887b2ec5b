//! Tables of the chess and shogi family.

use bismar_fairy::{Fairy, Kind, Men, Move, Rules, study, text};
use bismar_game::Side;
use bismar_input::InputError;
use bismar_variants::AnyGame;

use super::family::{Family, Man, Material, Square, Symmetry};
use crate::solvable::Timeless;

pub(super) struct FairyTables(Men);

fn men_of(men: &[Man]) -> Vec<bismar_fairy::Man> {
    men.iter().map(|&man| bismar_fairy::Man(man)).collect()
}

impl FairyTables {
    pub fn new(start: &Fairy) -> Result<FairyTables, &'static str> {
        Men::new(&study::timeless(&start.position())).map(FairyTables)
    }

    pub fn rules(&self) -> &Rules {
        self.0.rules()
    }

    pub fn man(&self, side: Side, kind: Kind) -> Man {
        bismar_fairy::Man::of(self.rules().piece(side, kind)).0
    }

    /// Royal pieces first, pawns last, and the others by their mobility.
    pub fn in_order(&self, kinds: &mut [Kind]) {
        let mobility = study::mobility(self.0.rules());
        let rank = |kind: Kind| {
            let spec = &self.rules().piece_type(kind).spec;
            (!spec.royal, spec.pawn, -(1000.0 * mobility[kind.index()]) as i64, kind)
        };
        kinds.sort_by_key(|&kind| rank(kind));
    }

    /// As in a FEN, a name of several letters stands in brackets. A list with spaces or commas needs none.
    fn kinds_named(&self, list: &str) -> Result<Vec<Kind>, InputError> {
        let rules = self.rules();
        let named = |name: &str| {
            rules.kinds().find(|&kind| {
                let it = rules.piece_type(kind);
                it.spec.letters.iter().chain([&it.id]).any(|known| known.eq_ignore_ascii_case(name))
            })
        };
        let (is_spaced, mut kinds) = (list.trim().contains([' ', ',']), Vec::new());
        for mut word in list.split([' ', ',']) {
            if let Some(kind) = named(word).filter(|_| is_spaced) {
                kinds.push(kind);
                continue;
            }
            while let Some((last, letter)) = word.char_indices().find(|&(_, letter)| letter != '+') {
                let end =
                    word.find(')').filter(|_| letter == '(').map_or(last + letter.len_utf8(), |at| at + 1);
                let name = word[..end].replace(['(', ')'], "");
                kinds.push(named(&name).ok_or_else(|| {
                    let known = rules.kinds().map(|kind| text::piece_text(rules, rules.piece(Side::A, kind)));
                    let remedy = format!("use {}", Vec::from_iter(known).join(" "));
                    InputError::with_remedy(format!("this game has no piece `{}`", &word[..end]), remedy)
                })?);
                word = &word[end..];
            }
        }
        Ok(kinds)
    }
}

impl Family for FairyTables {
    type Game = Fairy;

    fn adopt(&self, game: &AnyGame) -> Fairy {
        let AnyGame::Fairy(game) = game else { panic!("the game is not of the tables' variant") };
        game.timeless()
    }

    fn board_for(&self, _men: &[Man]) -> Fairy {
        Fairy::new(self.0.empty_board())
    }

    fn squares(&self, man: Man) -> Option<Vec<Square>> {
        let man = bismar_fairy::Man(man);
        (!man.is_token()).then(|| self.0.squares(man).map(|square| square.index() as Square).collect())
    }

    fn symmetries(&self, men: &[Man]) -> Vec<Symmetry> {
        self.0.symmetries(&men_of(men), false)
    }

    fn mirror(&self, men: &[Man]) -> Option<Symmetry> {
        let keeps_squares = |mirror: &Symmetry| {
            men.iter().all(|&man| {
                let mut images = self.squares(man).unwrap_or_default();
                images.iter_mut().for_each(|square| *square = mirror[usize::from(*square)]);
                images.sort_unstable();
                images == self.squares(self.swapped(man)).unwrap_or_default()
            })
        };
        self.0.symmetries(&men_of(men), true).into_iter().find(keeps_squares)
    }

    #[inline]
    fn swapped(&self, man: Man) -> Man {
        bismar_fairy::Man(man).swapped().0
    }

    #[inline]
    fn set_up(&self, game: &mut Fairy, men: &[Man], squares: &[Square], mover: Side) -> bool {
        self.0.set_up(&mut game.position(), men.iter().map(|&man| bismar_fairy::Man(man)), squares, mover)
    }

    #[inline]
    fn read(&self, game: &Fairy, men: &mut Vec<(Man, Square)>) -> bool {
        self.0.read(&game.position(), |man, square| men.push((man.0, square.index() as Square)))
    }

    #[inline(always)]
    fn shift(&self, game: &Fairy, legal: Move) -> Option<(Square, Square)> {
        let squares = (legal.from().index() as Square, legal.to().index() as Square);
        self.0.only_shifts(&game.position(), legal).then_some(squares)
    }

    fn plain(&self, man: Man) -> Option<Man> {
        bismar_fairy::Man(man).plain().map(|man| man.0)
    }

    fn parse(&self, first: &str, second: &str) -> Result<(Material, Side), InputError> {
        let (rules, mut men) = (self.rules(), Vec::new());
        let is_royal = |kind: &Kind| rules.piece_type(*kind).spec.royal;
        for (side, list) in Side::BOTH.into_iter().zip([first, second]) {
            let kinds = self.kinds_named(list)?;
            if let Some(royal) = rules.kinds().find(is_royal).filter(|_| rules.has_royals(side))
                && !kinds.iter().any(is_royal)
            {
                let (royal, place) = (rules.piece_type(royal), ["before", "after"][side as usize]);
                let message = format!("the side {place} the `v` has no {}", royal.name());
                return Err(InputError::with_remedy(message, format!("add {}", royal.letter())));
            }
            men.extend(kinds.into_iter().map(|kind| self.man(side, kind)));
        }
        Ok((Material::new(men), Side::A))
    }

    fn letters(&self, men: &[Man], side: Side) -> String {
        let (rules, men) = (self.rules(), men_of(men));
        let list = |is_held: bool| {
            let named = men.iter().filter(|man| man.is_token() == is_held).filter_map(|man| man.plain());
            let own = named.map(|man| man.piece()).filter(|piece| piece.side() == side);
            let mut kinds = Vec::from_iter(own.map(|piece| piece.kind()));
            self.in_order(&mut kinds);
            String::from_iter(
                kinds.into_iter().map(|kind| text::piece_text(rules, rules.piece(Side::A, kind))),
            )
        };
        let held = list(true);
        if held.is_empty() { list(false) } else { format!("{}[{held}]", list(false)) }
    }

    fn position_text(&self, game: &Fairy) -> String {
        text::position_text(&game.position())
    }
}
