//! A starter bot. Make it yours by changing what a position or a move is worth in each game.
//! Standard output is for the referee, so print your own notes with `eprintln!`.

mod cases;
mod epervier;
mod protocol;

use std::process::ExitCode;
use std::{env, io};

use epervier::{column_of, each, row_of, Options, Position, FINISH, START};
use protocol::{MatchStart, Message, StrategieView, Turn};
use serde_json::json;

/// AT_LEAST[n] is how many of the 36 rolls make n or more.
const AT_LEAST: [u8; 13] = [36, 36, 36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1];

/// The chance that a roll covers that many squares.
fn chance_to_cover(squares: u32) -> f64 {
    AT_LEAST.get(squares as usize).map_or(0.0, |&rolls| f64::from(rolls) / 36.0)
}

/// Plays one match.
struct Bot {
    seat: usize,
    seats: usize,
    options: Options,
    /// How much of the risk of capture an attacker counts. bot.toml declares it.
    caution: f64,
    random: Random,
}

impl Bot {
    fn new(start: MatchStart) -> Self {
        let caution = start.parameters.get("caution").copied().unwrap_or(1.0);
        eprintln!("{}, seat {}, caution {caution}", start.game, start.seat);
        Self {
            seat: start.seat,
            seats: start.seats,
            options: start.options.epervier.unwrap_or_default(),
            caution,
            random: Random(start.seed.into()),
        }
    }

    /// The best move, and what it is worth.
    fn choose(&mut self, turn: &Turn) -> (String, f64) {
        if let Some(view) = &turn.view.epervier {
            // Look one move ahead: play each move, and judge the position that it leads to.
            let position = view.position(&self.options, self.seats);
            let moves = position.moves();
            let worths: Vec<f64> = moves.iter().map(|&mv| self.epervier(&position.play(mv))).collect();
            let best = self.random.index_of_best(&worths);
            return (moves[best].to_string(), worths[best]);
        }
        let worth = |mv: &String| turn.view.strategie.as_ref().map_or(0.0, |view| strategie(mv, view));
        let worths: Vec<f64> = turn.moves.iter().map(worth).collect();
        let best = self.random.index_of_best(&worths);
        (turn.moves[best].clone(), worths[best])
    }

    /// An attacker wants points for itself. The hawk wants to leave few to the others.
    fn epervier(&self, position: &Position) -> f64 {
        if position.hawk_seat != self.seat {
            return expected_points(position, self.seat, self.caution);
        }
        -(1..=self.seats).map(|seat| expected_points(position, seat, 0.1)).sum::<f64>()
    }
}

/// A guess at the seat's points at the end of the round. A pawn is worth more if one roll may take it
/// to row 13, and less if one roll may bring the hawk to it.
fn expected_points(position: &Position, seat: usize, caution: f64) -> f64 {
    let mut points = f64::from(position.points(seat));
    if position.round_over() {
        return points;
    }
    for pawn in each(position.pawns[seat] & !FINISH) {
        let (row, column) = (row_of(pawn), column_of(pawn));
        let distance = row.abs_diff(row_of(position.hawk)) + column.abs_diff(column_of(position.hawk));
        let risk = if pawn & START != 0 { 0.0 } else { chance_to_cover(distance) };
        let promise = 0.3 + 0.6 * chance_to_cover(13 - row);
        points +=
            promise * (1.0 - caution * risk) * f64::from(position.options.finish_points[column as usize]);
    }
    points
}

/// Attack when it can, and leave the flag where it is.
fn strategie(mv: &str, view: &StrategieView) -> f64 {
    if mv.contains('x') {
        return 2.0; // c5xc9
    }
    let Some((origin, _target)) = mv.split_once('-') else {
        return 0.0; // sniper@c3, c9?flag or end, rather than a step such as c4-c5
    };
    match view.pieces.iter().find(|piece| piece.square == origin) {
        Some(piece) if piece.kind == "flag" => -1.0,
        _ => 1.0,
    }
}

/// A linear congruential generator, since the standard library has none that takes a seed.
struct Random(u64);

impl Random {
    fn draw(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    /// Chooses at random among the highest worths.
    fn index_of_best(&mut self, worths: &[f64]) -> usize {
        let most = worths.iter().copied().fold(f64::MIN, f64::max);
        let best: Vec<usize> = (0..worths.len()).filter(|&index| worths[index] == most).collect();
        best[self.draw() as usize % best.len()]
    }
}

fn main() -> io::Result<ExitCode> {
    let words: Vec<String> = env::args().collect();
    if words.get(1).is_some_and(|word| word == "--cases") {
        return Ok(cases::run(words.get(2).map_or("--cases FILE", String::as_str)));
    }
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
    Ok(ExitCode::SUCCESS)
}
