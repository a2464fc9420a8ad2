//! The parts of the referee's messages that this bot reads. Serde skips all the rest.
//! To read more, add a field under the name that it has in the protocol.

use serde::Deserialize;

/// A struct and not an enum, so that a message of an unknown kind is no error.
#[derive(Deserialize)]
pub struct Message {
    pub match_start: Option<MatchStart>,
    pub turn: Option<Turn>,
}

#[derive(Deserialize)]
pub struct MatchStart {
    pub seat: u32,
    pub seed: u32,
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

#[derive(Deserialize)]
pub struct EpervierView {
    pub phase: String,
    pub hawk_seat: u32,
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
