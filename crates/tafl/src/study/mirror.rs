use crate::{ATTACKERS, DEFENDERS, Move, Point, Points, Tafl};

/// Before this ply no position can recur, so the history cannot tell a move from its images.
const FIRST_REPETITION: usize = 3;

/// The other moves that the position's turns and reflections make of `slide`, in the first plies of a game.
#[inline]
pub fn mirror_images(game: &Tafl, slide: Move) -> Vec<Move> {
    let mut images = Vec::new();
    if game.plies() >= FIRST_REPETITION || slide == Move::PASS {
        return images;
    }
    for symmetry in 1..8 {
        let image = |point: Point| point.oriented(game.size(), symmetry);
        let keeps = |points: &Points| points.iter().all(|point| points.contains(image(point)));
        let mirrored = Move::new(image(slide.from()), image(slide.to()));
        let sets = [game.board().pieces(DEFENDERS), game.board().pieces(ATTACKERS), &game.layout().camps];
        if mirrored != slide
            && !images.contains(&mirrored)
            && image(game.king()) == game.king()
            && sets.into_iter().all(keeps)
        {
            images.push(mirrored);
        }
    }
    images
}
