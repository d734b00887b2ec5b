//! The turns and reflections of a board that the rules of some pieces cannot tell apart.

use bismar_game::{BySide, Side};

use crate::rules::betza::{Manner, Term};
use crate::rules::{PieceFilter, Power, Ways};
use crate::spec::{BareKing, DropRule, Drops, Facing, Impasse, Promotion, Rebirth, Sides};
use crate::{DIRECTIONS, GRID, Kind, Man, Rules, Square, SquareSet, Vector};

/// The first is the identity, unless `swaps_sides`.
pub(crate) fn symmetries(rules: &Rules, men: &[Man], swaps_sides: bool) -> Vec<Vec<u16>> {
    let (kinds, basis) = (kinds_in_play(rules, men), basis(rules));
    let images = rules.adjacent.iter().flat_map(|&one| rules.adjacent.iter().map(move |&other| [one, other]));
    let others = images.filter(|&images| images != basis);
    let isometries = [basis].into_iter().chain(others).map(|images| Linear { basis, images });
    let mut found = Vec::new();
    for symmetry in isometries.filter_map(|linear| Symmetry::new(rules, linear, swaps_sides)) {
        let is_identity = symmetry.linear.images == basis && !swaps_sides;
        if is_identity || symmetry.keeps_game(men) && kinds.iter().all(|&kind| symmetry.keeps_kind(kind, men))
        {
            found.push(symmetry.squares);
        }
    }
    found
}

/// The men's kinds, and all that they can become.
fn kinds_in_play(rules: &Rules, men: &[Man]) -> Vec<Kind> {
    if rules.spec.drops == Drops::Unlimited {
        return rules.kinds().collect();
    }
    let mut waiting: Vec<Kind> =
        men.iter().filter_map(|man| man.plain()).map(|man| man.piece().kind()).collect();
    let mut kinds = Vec::new();
    while let Some(kind) = waiting.pop() {
        if !kinds.contains(&kind) {
            let it = rules.piece_type(kind);
            kinds.push(kind);
            waiting.extend(it.promotes_to.iter().chain(&it.gives).chain(&it.reborn_as).chain(&it.held_as));
            if rules.traits.keeps_victims {
                waiting.extend(
                    rules.kinds().filter(|&other| rules.piece_type(other).promotes_to.contains(&kind)),
                );
            }
        }
    }
    kinds
}

fn cross(one: Vector, other: Vector) -> i32 {
    one.x * other.y - one.y * other.x
}

/// Two steps to neighbours, of which every move is a sum.
fn basis(rules: &Rules) -> [Vector; 2] {
    let pairs = rules.adjacent.iter().flat_map(|&one| rules.adjacent.iter().map(move |&other| [one, other]));
    let spanning = pairs.filter(|&[one, other]| cross(one, other) != 0);
    spanning.min_by_key(|&[one, other]| cross(one, other).abs()).expect("a board has two dimensions")
}

/// A linear map, given by what it makes of a basis.
#[derive(Clone, Copy)]
struct Linear {
    basis: [Vector; 2],
    images: [Vector; 2],
}

impl Linear {
    fn of(self, vector: Vector) -> Vector {
        let [one, other] = self.basis;
        let area = cross(one, other);
        self.images[0] * (cross(vector, other) / area) + self.images[1] * (cross(one, vector) / area)
    }
}

/// A symmetry of the empty board.
struct Symmetry<'a> {
    rules: &'a Rules,
    linear: Linear,
    swaps_sides: bool,
    squares: Vec<u16>,
}

impl<'a> Symmetry<'a> {
    fn new(rules: &'a Rules, linear: Linear, swaps_sides: bool) -> Option<Symmetry<'a>> {
        let (geometry, steps) = (&rules.geometry, &rules.adjacent);
        let first = geometry.squares.iter().next()?;
        let image = |square: Square| linear.of(first.vector_to(square));
        let lowest = geometry.squares.iter().map(image).min_by_key(|vector| (vector.y, vector.x))?;
        let mut squares = vec![0; GRID];
        for place in geometry.places.iter() {
            let (ground, shift) = (geometry.ground(place), image(geometry.ground(place)) + lowest * -1);
            let to = first + shift;
            if first.vector_to(to) != shift || !geometry.squares.contains(to) {
                return None;
            }
            squares[place.index()] = to.0 | (place.0 ^ ground.0);
        }
        let permutes_steps = steps.iter().all(|&step| steps.iter().any(|&other| linear.of(other) == step));
        permutes_steps.then_some(Symmetry { rules, linear, swaps_sides, squares })
    }

    fn square(&self, square: Square) -> Square {
        Square(self.squares[square.index()])
    }

    fn side(&self, side: Side) -> Side {
        if self.swaps_sides { !side } else { side }
    }

    /// A move's image, as each one's own side sees it.
    fn vector(&self, vector: Vector) -> Vector {
        self.linear.of(vector) * if self.swaps_sides { -1 } else { 1 }
    }

    fn keeps_steps(&self, test: impl Fn(Vector, Vector) -> bool) -> bool {
        self.rules.adjacent.iter().all(|&step| test(step, self.vector(step)))
    }

    /// Whether forwards stays forwards, and files stay files.
    fn is_upright(&self) -> bool {
        self.keeps_steps(|step, image| (step.x.abs(), step.y) == (image.x.abs(), image.y))
    }

    fn carries(&self, one: &BySide<SquareSet>, other: &BySide<SquareSet>) -> bool {
        let holds = |side: Side, place: Square| {
            one[side].contains(place) == other[self.side(side)].contains(self.square(place))
        };
        self.rules.geometry.places.iter().all(|place| Side::BOTH.iter().all(|&side| holds(side, place)))
    }

    fn keeps(&self, region: &BySide<SquareSet>) -> bool {
        self.carries(region, region)
    }

    fn has_drops(&self, men: &[Man]) -> bool {
        self.rules.traits.keeps_victims
            || self.rules.spec.drops == Drops::Unlimited
            || men.iter().any(|man| man.is_token() && man.plain().is_some())
    }

    fn keeps_game(&self, men: &[Man]) -> bool {
        let (rules, spec, traits) = (self.rules, &self.rules.spec, self.rules.traits);
        let sides = [spec.kingless, spec.no_pass, spec.pass_when_stuck, spec.longest_move];
        let treats_sides_alike = sides.iter().all(|sides| matches!(sides, Sides::None | Sides::Both))
            && spec.komi.is_none()
            && spec.impasse != Impasse::Declaration
            && !spec.goal_reply
            && rules.endings.goal_pieces.a == rules.endings.goal_pieces.b;
        // Most mechanisms measure by files and ranks, which a turn of hexagons mixes.
        let keeps_axes = self.keeps_steps(|step, image| step.x.abs() == image.x.abs());
        let is_square = keeps_axes || self.keeps_steps(|step, image| step.x.abs() == image.y.abs());
        let is_plain = !(traits.vets_routes || traits.has_effects || traits.is_listed)
            && (spec.facing, spec.bare_king) == (Facing::Allowed, BareKing::None)
            && rules.geometry.diagonals.is_none();
        let may_castle = !spec.castling.is_empty()
            && (spec.castling_after_return && spec.royal_rebirth || men.iter().any(|man| man.is_odd()));
        let keeps_filter = |filter: &PieceFilter| match *filter {
            PieceFilter::Grid { shift } => self.keeps_grid(shift),
            PieceFilter::NoRetreat => self.is_upright(),
            _ => true,
        };
        let keeps_drops =
            spec.drop_rule == DropRule::Anywhere && !spec.gating && self.keeps(&rules.drop_start);
        (!self.swaps_sides || treats_sides_alike)
            && (is_square || is_plain)
            && (rules.geometry.is_flat() || keeps_axes && spec.cells.is_none())
            && !(may_castle || spec.unambiguous || spec.connect.is_some() || !spec.castling_wins.is_empty())
            && (spec.sputniks.is_empty() || self.is_upright())
            && (!self.has_drops(men) || keeps_drops)
            && rules.piece_filters.iter().all(keeps_filter)
            && rules.geometry.diagonals.is_none_or(|squares| self.keeps(&BySide::both(squares)))
            && rules.endings.goal.is_none_or(|goal| self.keeps(&goal))
            && self.keeps(&rules.en_passant_region)
    }

    fn keeps_grid(&self, shift: usize) -> bool {
        let squares = &self.rules.geometry.squares;
        let block = |square: Square| ((square.file() + shift) / 2, (square.rank() + shift) / 2);
        squares.iter().all(|one| {
            let is_kept = |other| {
                (block(one) == block(other)) == (block(self.square(one)) == block(self.square(other)))
            };
            one.neighbours().filter(|&other| squares.contains(other)).all(is_kept)
        })
    }

    fn keeps_kind(&self, kind: Kind, men: &[Man]) -> bool {
        let (spec, it) = (&self.rules.spec, self.rules.piece_type(kind));
        let has_image = |(term, from): &(Term, Option<BySide<SquareSet>>)| {
            it.terms.iter().any(|(other, its_from)| {
                self.is_image(term, other)
                    && match (from, its_from) {
                        (Some(from), Some(its_from)) => self.carries(from, its_from),
                        _ => from.is_none() && its_from.is_none(),
                    }
            })
        };
        let has_zone =
            !it.promotes_to.is_empty() || it.promotion == Promotion::Barred || spec.impasse == Impasse::Count;
        let keeps_drops = || self.keeps(&it.drop_region) && (it.spec.per_file.is_none() || self.is_upright());
        let goes_home = match spec.rebirth {
            Rebirth::None | Rebirth::Anywhere => false,
            Rebirth::Home | Rebirth::EnemyHome => spec.royal_rebirth || !it.spec.royal,
            Rebirth::Capturer | Rebirth::BeforeCapture => true,
        };
        it.terms.iter().all(has_image)
            && it.powers.iter().all(|&power| self.keeps_power(power))
            && self.keeps(&it.region)
            && (!it.spec.pawn || self.is_upright())
            && (!it.spec.neutral || !self.swaps_sides)
            && (!self.swaps_sides || it.promotions.a == it.promotions.b)
            && (!has_zone || self.keeps(&it.promotion_zone))
            && (!it.has_first_move || self.keeps(&it.home))
            && (!self.has_drops(men) || keeps_drops())
            && (!(goes_home || spec.hydra) || self.keeps_homes(kind))
    }

    fn is_image(&self, term: &Term, other: &Term) -> bool {
        let manner = match (term.manner, other.manner) {
            (Manner::Lame(legs), Manner::Lame(others)) => {
                legs.iter().zip(others).all(|(&(step, count), other)| {
                    count == other.1 && (count == 0 || self.vector(step) == other.0)
                })
            }
            (one, other) => one == other,
        };
        manner && Term { vector: self.vector(term.vector), manner: other.manner, ..*term } == *other
    }

    fn keeps_power(&self, power: Power) -> bool {
        let has = |Ways(ways): Ways, step: Vector| step.direction().is_some_and(|way| ways >> way & 1 != 0);
        match power {
            Power::Sting(ways) | Power::Hook(ways) | Power::RangeJump(ways) | Power::Bouncer(ways) => {
                DIRECTIONS.iter().all(|&step| has(ways, step) == has(ways, self.vector(step)))
            }
            Power::Tetrarch | Power::Sidestep | Power::Throw => self.is_upright(),
            Power::Lion | Power::DiagonalLion | Power::LionDog | Power::Area(_) | Power::Burn => true,
            Power::Emperor | Power::Bounce | Power::KingLeap { .. } | Power::Swap => true,
        }
    }

    fn keeps_homes(&self, kind: Kind) -> bool {
        let (squares, home) =
            (&self.rules.geometry.squares, |side, at| self.rules.profile(side, kind).homes.of(at));
        let commutes = |side: Side, at: Square| {
            squares.contains(home(side, at))
                && self.square(home(side, at)) == home(self.side(side), self.square(at))
        };
        squares.iter().all(|at| Side::BOTH.iter().all(|&side| commutes(side, at)))
    }
}
