//! The parts of the referee's messages that this bot reads. Serde skips all the rest.
//! To read more, add a field under the name that it has in the protocol.

use std::collections::HashMap;

use serde::Deserialize;

use crate::epervier::{square_named, Options, Phase, Position, Squares};

/// A struct and not an enum, so that a message of an unknown kind is no error.
#[derive(Deserialize)]
pub struct Message {
    pub match_start: Option<MatchStart>,
    pub turn: Option<Turn>,
}

#[derive(Deserialize)]
pub struct MatchStart {
    pub game: String,
    pub seat: usize,
    pub seats: usize,
    pub seed: u32,
    pub options: GameOptions,
    #[serde(default)]
    pub parameters: HashMap<String, f64>,
}

#[derive(Deserialize)]
pub struct GameOptions {
    pub epervier: Option<Options>,
}

#[derive(Deserialize)]
pub struct Turn {
    pub id: u32,
    pub moves: Vec<String>,
    pub view: View,
}

/// Holds the view of the game that is being played.
#[derive(Deserialize)]
pub struct View {
    pub epervier: Option<EpervierView>,
    pub strategie: Option<StrategieView>,
}

/// A turn's view, or a test case's position, which has fewer fields.
#[derive(Deserialize)]
pub struct EpervierView {
    #[serde(default)]
    phase: String,
    #[serde(default)]
    hawk_seat: usize,
    #[serde(default)]
    to_move: usize,
    #[serde(default)]
    hawk_turns: u32,
    hawk: String,
    attackers: Attackers,
    dice: Vec<u32>,
    moved: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Attackers {
    /// In a view: `[{"seat": 2, "square": "a1"}]`.
    Listed(Vec<Attacker>),
    /// In a test case: `{"2": ["a1"]}`.
    BySeat(HashMap<String, Vec<String>>),
}

#[derive(Deserialize)]
struct Attacker {
    seat: usize,
    square: String,
}

impl EpervierView {
    pub fn position<'a>(&self, options: &'a Options, seats: usize) -> Position<'a> {
        Position {
            options,
            seats,
            hawk_seat: self.hawk_seat,
            to_move: self.to_move,
            phase: match self.phase.as_str() {
                "square" => Phase::Square,
                "colour" => Phase::Colour,
                _ => Phase::Walk,
            },
            hawk: square_named(&self.hawk),
            pawns: std::array::from_fn(|seat| self.attackers.of(seat)),
            dice: std::array::from_fn(|index| self.dice.get(index).copied().unwrap_or(0)),
            moved: self.moved.as_deref().map_or(0, square_named),
            hawk_turns: self.hawk_turns,
        }
    }
}

impl Attackers {
    fn of(&self, seat: usize) -> Squares {
        match self {
            Self::Listed(pawns) => {
                pawns.iter().filter(|pawn| pawn.seat == seat).map(|pawn| square_named(&pawn.square)).sum()
            }
            Self::BySeat(seats) => {
                seats.get(&seat.to_string()).into_iter().flatten().map(|name| square_named(name)).sum()
            }
        }
    }
}

#[derive(Deserialize)]
pub struct StrategieView {
    pub pieces: Vec<Piece>,
}

#[derive(Deserialize)]
pub struct Piece {
    pub square: String,
    /// Empty if this seat may not know it.
    pub kind: String,
}
