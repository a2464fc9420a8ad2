//! A starter bot. Make it yours by changing what a move is worth in each game.
//! Standard output is for the referee, so print your own notes with `eprintln!`.

mod protocol;

use std::io;

use protocol::{EpervierView, MatchStart, Message, StrategieView, Turn, View};
use serde_json::json;

/// Plays one match.
struct Bot {
    seat: u32,
    random: Random,
}

impl Bot {
    fn new(start: MatchStart) -> Self {
        Self {
            seat: start.seat,
            random: Random(start.seed.into()),
        }
    }

    fn choose<'a>(&mut self, turn: &'a Turn) -> &'a str {
        // The second key breaks ties at random.
        turn.moves
            .iter()
            .max_by_key(|mv| (self.worth(mv, &turn.view), self.random.draw()))
            .expect("a turn has moves")
    }

    fn worth(&self, mv: &str, view: &View) -> i32 {
        match (&view.epervier, &view.strategie) {
            (Some(view), _) => self.epervier(mv, view),
            (_, Some(view)) => self.strategie(mv, view),
            _ => 0,
        }
    }

    /// The hawk captures all it can. An attacker runs for row 13.
    fn epervier(&self, mv: &str, view: &EpervierView) -> i32 {
        if view.phase != "walk" {
            return 0;
        }
        if view.hawk_seat == self.seat {
            return mv.matches('x').count() as i32; // d13-c7:7xc9xd10
        }
        let parts: Vec<&str> = mv.split(['-', ':']).collect(); // c1-e5:6
        match row(parts[1]) {
            13 => 100,
            target => target - row(parts[0]),
        }
    }

    /// Attack when it can, and leave the flag where it is.
    fn strategie(&self, mv: &str, view: &StrategieView) -> i32 {
        if mv.contains('x') {
            return 2; // c5xc9
        }
        let Some((origin, _target)) = mv.split_once('-') else {
            return 0; // sniper@c3, c9?flag or end, rather than a step such as c4-c5
        };
        match view.pieces.iter().find(|piece| piece.square == origin) {
            Some(piece) if piece.kind == "flag" => -1,
            _ => 1,
        }
    }
}

fn row(square: &str) -> i32 {
    square[1..].parse().expect("a square ends with its row")
}

/// A linear congruential generator, since the standard library has none that takes a seed.
struct Random(u64);

impl Random {
    fn draw(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 32) as u32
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
            let mv = bot.choose(&turn);
            println!("{}", json!({"answer": {"id": turn.id, "move": mv}}));
        }
    }
    Ok(())
}
