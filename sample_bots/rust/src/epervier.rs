//! The whole rules of a round of Épervier: the legal moves, in the referee's order and words, and
//! what they do. `bot --cases FILE` tests this file against `referee positions epervier`.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

/// A set of squares has a bit for each: a1, a2 ... a13, b1 ... h13. A square is a set with one bit.
pub type Squares = u128;

const COLUMNS: u32 = 8;
const ROWS: u32 = 13;
const MOST_SEATS: usize = 5;

pub const START: Squares = whole_row(1);
pub const FINISH: Squares = whole_row(ROWS);
/// Rows 2 to 12.
const FIELD: Squares = ((1 << (COLUMNS * ROWS)) - 1) & !START & !FINISH;

/// Columns count from 0 and rows from 1.
const fn square_at(column: u32, row: u32) -> Squares {
    1 << (column * ROWS + row - 1)
}

const fn whole_row(row: u32) -> Squares {
    let (mut squares, mut column) = (0, 0);
    while column < COLUMNS {
        squares |= square_at(column, row);
        column += 1;
    }
    squares
}

/// The squares of a set, in order.
pub fn each(mut squares: Squares) -> impl Iterator<Item = Squares> {
    std::iter::from_fn(move || {
        let first = squares & squares.wrapping_neg();
        squares ^= first;
        (first != 0).then_some(first)
    })
}

pub fn column_of(square: Squares) -> u32 {
    square.trailing_zeros() / ROWS
}

pub fn row_of(square: Squares) -> u32 {
    square.trailing_zeros() % ROWS + 1
}

fn letter_of(square: Squares) -> char {
    (b'a' + column_of(square) as u8) as char
}

pub fn name_of(square: Squares) -> String {
    format!("{}{}", letter_of(square), row_of(square))
}

/// The square with a name such as "c4", or no square for "".
pub fn square_named(name: &str) -> Squares {
    let Some(letter) = name.bytes().next() else {
        return 0;
    };
    let row = name[1..].parse().expect("a square ends with its row");
    square_at((letter - b'a').into(), row)
}

/// The squares of the field that are one step from any of these. From a line, that is straight ahead.
fn around(squares: Squares) -> Squares {
    (squares << 1 | squares >> 1 | squares << ROWS | squares >> ROWS) & FIELD
}

/// The two start squares of a colour such as "ah".
fn start_squares(colour: &str) -> Squares {
    colour.bytes().map(|letter| square_at((letter - b'a').into(), 1)).sum()
}

#[derive(Deserialize)]
#[serde(default)]
pub struct Options {
    pub colours: [String; 4],
    pub finish_points: [u32; COLUMNS as usize],
    pub wait_on_line: bool,
    pub sprint_jumps: bool,
    pub max_turns: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            colours: ["ah", "bg", "cf", "de"].map(String::from),
            finish_points: [1; COLUMNS as usize],
            wait_on_line: false,
            sprint_jumps: false,
            max_turns: 100,
        }
    }
}

/// `to_string` gives a move's text.
#[derive(Clone, Copy)]
pub enum Move {
    /// The hawk's first square.
    Square(Squares),
    /// A colour, as its two start squares.
    Colour(Squares),
    Walk {
        origin: Squares,
        target: Squares,
        pips: u32,
        captured: Squares,
    },
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Move::Square(square) => write!(out, "{}", name_of(square)),
            Move::Colour(squares) => {
                each(squares).try_for_each(|square| write!(out, "{}", letter_of(square)))
            }
            Move::Walk { origin, target, pips, captured } => {
                write!(out, "{}-{}:{pips}", name_of(origin), name_of(target))?;
                each(captured).try_for_each(|pawn| write!(out, "x{}", name_of(pawn)))
            }
            Move::Pass => write!(out, "pass"),
        }
    }
}

fn walks(origin: Squares, targets: Squares, pips: u32, captured: Squares) -> impl Iterator<Item = Move> {
    each(targets).map(move |target| Move::Walk { origin, target, pips, captured })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Square,
    Colour,
    Walk,
}

/// One moment of a round. It is small, so a search can copy it.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub options: &'a Options,
    pub seats: usize,
    pub hawk_seat: usize,
    pub to_move: usize,
    pub phase: Phase,
    pub hawk: Squares,
    /// By seat, from 1. Those that have finished are included.
    pub pawns: [Squares; MOST_SEATS + 1],
    /// 0 for a die that is played, the second one first.
    pub dice: [u32; 2],
    /// The pawn that took the first die of a split roll.
    pub moved: Squares,
    pub hawk_turns: u32,
}

impl Position<'_> {
    pub fn all_pawns(&self) -> Squares {
        self.pawns.iter().sum()
    }

    pub fn in_play(&self) -> Squares {
        self.all_pawns() & !FINISH
    }

    pub fn round_over(&self) -> bool {
        self.phase == Phase::Walk && (self.in_play() == 0 || self.hawk_turns >= self.options.max_turns)
    }

    /// What the seat has scored in this round.
    pub fn points(&self, seat: usize) -> u32 {
        each(self.pawns[seat] & FINISH).map(|pawn| self.options.finish_points[column_of(pawn) as usize]).sum()
    }

    /// The legal moves. Before a walk, `dice` must hold a roll.
    pub fn moves(&self) -> Vec<Move> {
        match self.phase {
            Phase::Square => each(FINISH).map(Move::Square).collect(),
            Phase::Colour => self.free_colours().map(Move::Colour).collect(),
            Phase::Walk if self.round_over() => Vec::new(),
            Phase::Walk if self.to_move == self.hawk_seat => self.hawk_moves(),
            Phase::Walk => self.attacker_moves(),
        }
    }

    /// The position after a legal move. If it has no dice, its `to_move` is the seat that rolls next.
    pub fn play(mut self, mv: Move) -> Self {
        match mv {
            Move::Square(square) => {
                self.hawk = square;
                self.end_pick()
            }
            Move::Colour(squares) => {
                self.pawns[self.to_move] |= squares;
                self.end_pick()
            }
            Move::Walk { target, captured, .. } if self.to_move == self.hawk_seat => {
                self.hawk = target;
                self.pawns = self.pawns.map(|own| own & !captured);
                self.hawk_turns += 1;
                self.end_turn()
            }
            Move::Walk { origin, target, pips, .. } => {
                let others = self.pawns[self.to_move] ^ origin;
                self.pawns[self.to_move] = others | target;
                let die = self.dice[0] + self.dice[1] - pips;
                if die > 0 && self.any_can_play(others & !FINISH, die, self.hawk | self.all_pawns()) {
                    return Self { dice: [die, 0], moved: target, ..self };
                }
                self.end_turn()
            }
            Move::Pass => self.end_turn(),
        }
    }

    fn free_colours(&self) -> impl Iterator<Item = Squares> + '_ {
        let colours = self.options.colours.iter().map(|colour| start_squares(colour));
        colours.filter(|squares| squares & self.all_pawns() == 0)
    }

    /// An even number lets a piece stay, even if it is surrounded, but not on the line where it starts.
    fn may_stay(&self, piece: Squares, pips: u32) -> bool {
        pips % 2 == 0 && (self.options.wait_on_line || piece & FIELD != 0)
    }

    fn hawk_moves(&self) -> Vec<Move> {
        let (pips, prey) = (self.dice[0] + self.dice[1], self.all_pawns() & FIELD);
        // For each set of captured pawns, in order: where the hawk can be after the steps so far.
        let mut fronts = BTreeMap::from([(0, self.hawk)]);
        for _ in 0..pips {
            for (captured, front) in std::mem::take(&mut fronts) {
                let caught = around(front) & prey & !captured;
                *fronts.entry(captured).or_default() |= around(front) & !caught;
                for pawn in each(caught) {
                    *fronts.entry(captured | pawn).or_default() |= pawn;
                }
            }
        }
        if self.may_stay(self.hawk, pips) {
            *fronts.entry(0).or_default() |= self.hawk;
        }
        fronts.into_iter().flat_map(|(captured, targets)| walks(self.hawk, targets, pips, captured)).collect()
    }

    /// Where a pawn can end a walk. It enters row 13 only with its last step.
    fn reach(&self, pawn: Squares, pips: u32, occupied: Squares) -> Squares {
        let (free, mut ends) = (!occupied | pawn, pawn);
        for _ in 0..pips {
            let front = ends & !FINISH;
            ends = (around(front) | (front << 1 & FINISH)) & free;
        }
        if self.may_stay(pawn, pips) {
            ends |= pawn;
        }
        ends
    }

    /// The finish square that a double six gives the pawn, if any.
    fn sprint(&self, pawn: Squares, occupied: Squares) -> Option<Squares> {
        let finish = square_at(column_of(pawn), ROWS);
        let ahead = (finish << 1) - (pawn << 1);
        let needed = if self.options.sprint_jumps { finish } else { ahead };
        (occupied & needed == 0).then_some(finish)
    }

    fn any_can_play(&self, candidates: Squares, die: u32, occupied: Squares) -> bool {
        each(candidates).any(|pawn| self.reach(pawn, die, occupied) != 0)
    }

    fn attacker_moves(&self) -> Vec<Move> {
        let own = self.pawns[self.to_move] & !FINISH & !self.moved;
        let (occupied, total) = (self.hawk | self.all_pawns(), self.dice[0] + self.dice[1]);
        let (mut moves, mut one_die_only) = (Vec::new(), Vec::new());
        for pawn in each(own) {
            // A roll may be split if another pawn can then play the other die.
            for die in (1..total).filter(|die| self.dice.contains(die)) {
                for target in each(self.reach(pawn, die, occupied)) {
                    let both = self.any_can_play(own ^ pawn, total - die, (occupied ^ pawn) | target);
                    let list = if both { &mut moves } else { &mut one_die_only };
                    list.extend(walks(pawn, target, die, 0));
                }
            }
            let mut targets = self.reach(pawn, total, occupied);
            if total == 12 {
                targets |= self.sprint(pawn, occupied).unwrap_or(0);
            }
            moves.extend(walks(pawn, targets, total, 0));
        }
        [moves, one_die_only].into_iter().find(|list| !list.is_empty()).unwrap_or_else(|| vec![Move::Pass])
    }

    fn end_pick(self) -> Self {
        let picked = self.options.colours.len() - self.free_colours().count();
        let colours_in_play = if self.seats == 4 { 3 } else { 4 };
        if picked < colours_in_play {
            let to_move = (self.hawk_seat + picked % (self.seats - 1)) % self.seats + 1;
            return Self { phase: Phase::Colour, to_move, ..self };
        }
        Self { phase: Phase::Walk, to_move: self.hawk_seat % self.seats + 1, ..self }
    }

    fn end_turn(mut self) -> Self {
        // Blockout: the only pawn in play is on the start line, and the hawk is right in front of it.
        if self.in_play() << 1 == self.hawk && self.in_play() & START != 0 {
            self.pawns = self.pawns.map(|own| own & FINISH);
        }
        loop {
            self.to_move = self.to_move % self.seats + 1;
            if self.to_move == self.hawk_seat || self.pawns[self.to_move] & !FINISH != 0 {
                return Self { dice: [0, 0], moved: 0, ..self };
            }
        }
    }
}
