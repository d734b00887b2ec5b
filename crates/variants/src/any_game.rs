/// A game of any family. Pick the family once, with [`with_game!`](crate::with_game), and stay generic below that.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there is one for each game in progress, and no more")]
pub enum AnyGame {
    Tafl(bismar_tafl::Tafl),
    Fairy(bismar_fairy::Fairy),
}

/// `with_game!(any, game => expression)` compiles the expression once for each family.
#[macro_export]
macro_rules! with_game {
    ($any:expr, $game:pat => $body:expr) => {
        match $any {
            $crate::AnyGame::Tafl($game) => $body,
            $crate::AnyGame::Fairy($game) => $body,
        }
    };
}

macro_rules! conversions {
    ($($family:ident($game:ty)),+) => {$(
        impl From<$game> for AnyGame {
            fn from(game: $game) -> AnyGame {
                AnyGame::$family(game)
            }
        }

        impl TryFrom<AnyGame> for $game {
            type Error = ();

            fn try_from(any: AnyGame) -> Result<$game, ()> {
                if let AnyGame::$family(game) = any { Ok(game) } else { Err(()) }
            }
        }
    )+};
}

conversions!(Tafl(bismar_tafl::Tafl), Fairy(bismar_fairy::Fairy));
