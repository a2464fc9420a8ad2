//! A starter bot. Make it yours by changing what a move is worth.
//! Standard output is for the referee, so print your own notes with `eprintln!`.

use std::io;

use serde::Deserialize;
use serde_json::{json, Value};

/// The parts of the referee's messages that this bot reads. Serde skips all the rest.
#[derive(Deserialize)]
struct Message {
    match_start: Option<MatchStart>,
    turn: Option<Turn>,
}

#[derive(Deserialize)]
struct MatchStart {
    game: String,
    seat: usize,
    seed: u32,
}

#[derive(Deserialize)]
struct Turn {
    id: u32,
    moves: Vec<String>,
    view: Value,
}

/// All moves are worth the same for now. The page in rules/ says what the view holds.
fn worth(_move: &str, _view: &Value, _seat: usize) -> f64 {
    0.0
}

/// Plays one match.
struct Bot {
    seat: usize,
    random: u64,
}

impl Bot {
    fn new(start: MatchStart) -> Self {
        eprintln!("{}, seat {}", start.game, start.seat);
        Self { seat: start.seat, random: start.seed.into() }
    }

    /// Chooses at random among the moves that are worth the most. Returns the move and its worth.
    fn choose<'a>(&mut self, turn: &'a Turn) -> (&'a str, f64) {
        let view = &turn.view["plain"];
        let worths: Vec<f64> = turn.moves.iter().map(|mv| worth(mv, view, self.seat)).collect();
        let most = worths.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let best: Vec<usize> = (0..worths.len()).filter(|&index| worths[index] == most).collect();
        (&turn.moves[best[self.draw() % best.len()]], most)
    }

    /// A linear congruential generator, since the standard library has none that takes a seed.
    fn draw(&mut self) -> usize {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.random >> 32) as usize
    }
}

fn main() -> io::Result<()> {
    println!("{}", json!({"hello": {}}));

    let mut bot = None;
    for line in io::stdin().lines() {
        let message: Message = serde_json::from_str(&line?)?;
        if let Some(start) = message.match_start {
            bot = Some(Bot::new(start));
        } else if let (Some(turn), Some(bot)) = (message.turn, &mut bot) {
            let (mv, worth) = bot.choose(&turn);
            println!("{}", json!({"answer": {"id": turn.id, "move": mv, "evaluation": worth}}));
        }
    }
    Ok(())
}
