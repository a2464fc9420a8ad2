//! Tests epervier.rs against a file of cases, as `referee positions epervier` prints them.

use std::fs;
use std::process::ExitCode;

use serde::Deserialize;

use crate::epervier::{Options, Position};
use crate::protocol::EpervierView;

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    name: String,
    position: Before,
    moves: Vec<String>,
    play: Option<String>,
    after: Option<After>,
}

#[derive(Deserialize)]
struct Before {
    seats: usize,
    options: Option<Options>,
    #[serde(flatten)]
    view: EpervierView,
}

#[derive(Deserialize)]
struct After {
    round_over: bool,
    points: Option<Vec<u32>>,
    #[serde(flatten)]
    view: EpervierView,
}

/// Prints each case that fails.
pub fn run(path: &str) -> ExitCode {
    let text = fs::read_to_string(path).unwrap_or_default();
    let (mut cases, mut failures) = (0, 0);
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        cases += 1;
        let verdict = match serde_json::from_str::<Case>(line) {
            Ok(case) => check(&case).map_err(|problem| format!("{}: {problem}", case.name)),
            Err(error) => Err(format!("it is not a case of epervier: {error}")),
        };
        if let Err(problem) = verdict {
            failures += 1;
            println!("line {number}, {problem}");
        }
    }
    if cases == 0 {
        eprintln!("{path}: cannot be read, or has no cases");
        return ExitCode::from(2);
    }
    println!("{} of {cases} cases pass", cases - failures);
    ExitCode::from(u8::from(failures > 0))
}

fn check(case: &Case) -> Result<(), String> {
    let usual = Options::default();
    let options = case.position.options.as_ref().unwrap_or(&usual);
    let position = case.position.view.position(options, case.position.seats);
    let moves = position.moves();
    let found: Vec<String> = moves.iter().map(ToString::to_string).collect();

    if let Some(mv) = case.moves.iter().find(|mv| !found.contains(mv)) {
        return Err(format!("{mv} is missing"));
    }
    if let Some(mv) = found.iter().find(|mv| !case.moves.contains(mv)) {
        return Err(format!("{mv} is not legal"));
    }
    if found.len() != case.moves.len() {
        return Err("a move is listed twice".into());
    }
    // A case's moves are sorted as text, or else they are in the order of a turn.
    if case.moves.windows(2).any(|pair| pair[0] > pair[1]) && found != case.moves {
        return Err("the moves are in another order".into());
    }

    let (Some(play), Some(after)) = (&case.play, &case.after) else {
        return Ok(());
    };
    let index = found.iter().position(|mv| mv == play).ok_or(format!("{play} cannot be played"))?;
    match wrong_key(&position.play(moves[index]), after) {
        Some(key) => Err(format!("{key} is wrong after {play}")),
        None => Ok(()),
    }
}

/// The first key of a case's `after` that the position disagrees with.
fn wrong_key(found: &Position, after: &After) -> Option<&'static str> {
    let wanted = after.view.position(found.options, found.seats);
    let points: Vec<u32> = (1..=found.seats).map(|seat| found.points(seat)).collect();
    let differences = [
        ("hawk", found.hawk != wanted.hawk),
        ("attackers", found.pawns != wanted.pawns),
        ("dice", found.dice != wanted.dice),
        ("moved", found.moved != wanted.moved),
        ("round_over", found.round_over() != after.round_over),
        ("to_move", wanted.to_move != 0 && found.to_move != wanted.to_move),
        ("points", after.points.as_ref().is_some_and(|wanted| *wanted != points)),
    ];
    differences.into_iter().find(|(_, differs)| *differs).map(|(key, _)| key)
}
