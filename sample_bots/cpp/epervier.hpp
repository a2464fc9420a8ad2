// The whole rules of a round of Épervier: the legal moves, in the referee's order and words, and what they do.
// `./bot --cases FILE` tests this file against the output of `referee positions epervier`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace epervier {

// A set of squares has a bit for each: a1, a2 ... a13, b1 ... h13. A square is a set with one bit.
using Squares = unsigned __int128;

constexpr int COLUMNS = 8, ROWS = 13, MOST_SEATS = 5;

// Columns count from 0 and rows from 1.
constexpr Squares square_at(int column, int row) { return Squares{1} << (column * ROWS + row - 1); }

constexpr Squares whole_row(int row) {
    Squares squares = 0;
    for (int column = 0; column < COLUMNS; ++column) squares |= square_at(column, row);
    return squares;
}

constexpr Squares START = whole_row(1), FINISH = whole_row(ROWS);
constexpr Squares FIELD = ((Squares{1} << COLUMNS * ROWS) - 1) & ~START & ~FINISH;  // rows 2 to 12

// Removes the first square from a set, and returns it.
inline Squares take_first(Squares& squares) {
    Squares first = squares & -squares;
    squares ^= first;
    return first;
}

inline int index_of(Squares square) {
    auto low = static_cast<std::uint64_t>(square);
    return low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(static_cast<std::uint64_t>(square >> 64));
}
inline int column_of(Squares square) { return index_of(square) / ROWS; }
inline int row_of(Squares square) { return index_of(square) % ROWS + 1; }
inline std::string name_of(Squares square) {
    return static_cast<char>('a' + column_of(square)) + std::to_string(row_of(square));
}

// The square with a name such as "c4", or no square for "".
inline Squares square_named(std::string_view name) {
    if (name.size() < 2) return 0;
    return square_at(name[0] - 'a', name.size() == 2 ? name[1] - '0' : 10 + name[2] - '0');
}

// The squares of the field that are one step from any of these. From a line, that is straight ahead.
inline Squares around(Squares squares) {
    return (squares << 1 | squares >> 1 | squares << ROWS | squares >> ROWS) & FIELD;
}

// The two start squares of a colour such as "ah".
inline Squares start_squares(std::string_view colour) {
    return square_at(colour[0] - 'a', 1) | square_at(colour[1] - 'a', 1);
}

struct Options {
    std::array<std::string, 4> colours{"ah", "bg", "cf", "de"};
    std::array<int, COLUMNS> finish_points{1, 1, 1, 1, 1, 1, 1, 1};
    bool wait_on_line = false;
    bool sprint_jumps = false;
    int max_turns = 100;
};

// A walk has every field. A pick has only `target`: the hawk's square, or a colour's two. A pass has none.
struct Move {
    Squares origin = 0, target = 0;
    int pips = 0;
    Squares captured = 0;

    std::string text() const {
        if (!target) return "pass";
        if (!origin) {
            Squares second = target, first = take_first(second);
            return second ? std::string{name_of(first)[0], name_of(second)[0]} : name_of(first);
        }
        std::string text = name_of(origin) + '-' + name_of(target) + ':' + std::to_string(pips);
        for (Squares left = captured; left;) text += 'x' + name_of(take_first(left));
        return text;
    }
};

enum class Phase { SQUARE, COLOUR, WALK };

// One moment of a round. It is small, so a search can copy it. The options must outlive it.
struct Position {
    const Options* options = nullptr;
    int seats = 2, hawk_seat = 1, to_move = 1;
    Phase phase = Phase::SQUARE;
    Squares hawk = 0;
    std::array<Squares, MOST_SEATS + 1> pawns{};  // by seat, from 1; those that have finished included
    std::array<int, 2> dice{};                    // 0 for a die that is played, the second one first
    Squares moved = 0;                            // the pawn that took the first die of a split roll
    int hawk_turns = 0;

    Squares all_pawns() const { return pawns[1] | pawns[2] | pawns[3] | pawns[4] | pawns[5]; }
    Squares in_play() const { return all_pawns() & ~FINISH; }
    bool round_over() const { return phase == Phase::WALK && (!in_play() || hawk_turns >= options->max_turns); }

    // What the seat has scored in this round.
    int points(int seat) const {
        int total = 0;
        for (Squares left = pawns[seat] & FINISH; left;) total += options->finish_points[column_of(take_first(left))];
        return total;
    }

    // The legal moves. Before a walk, `dice` must hold a roll.
    std::vector<Move> moves() const {
        if (round_over()) return {};
        if (phase != Phase::WALK) return picks();
        return to_move == hawk_seat ? hawk_moves() : attacker_moves();
    }

    // The position after a legal move. If it has no dice, its `to_move` is the seat that rolls next.
    Position play(const Move& move) const {
        Position after = *this;
        if (phase == Phase::WALK) after.walk(move);
        else after.pick(move);
        return after;
    }

private:
    std::vector<Move> picks() const {
        std::vector<Move> moves;
        if (phase == Phase::SQUARE) {
            add(moves, 0, FINISH, 0);
            return moves;
        }
        for (const std::string& colour : options->colours) {
            if (!(start_squares(colour) & all_pawns())) moves.push_back({0, start_squares(colour)});
        }
        return moves;
    }

    static void add(std::vector<Move>& moves, Squares origin, Squares targets, int pips, Squares captured = 0) {
        while (targets) moves.push_back({origin, take_first(targets), pips, captured});
    }

    // An even number lets a piece stay, even if it is surrounded, but not on the line where it starts.
    bool may_stay(Squares piece, int pips) const {
        return pips % 2 == 0 && (options->wait_on_line || piece & FIELD);
    }

    std::vector<Move> hawk_moves() const {
        int pips = dice[0] + dice[1];
        Squares prey = all_pawns() & FIELD;
        // For each set of captured pawns, in order: where the hawk can be after the steps so far.
        std::vector<std::pair<Squares, Squares>> walks{{0, hawk}}, longer;
        for (int step = 0; step < pips; ++step) {
            longer.clear();
            for (auto [captured, front] : walks) {
                Squares next = around(front), caught = next & prey & ~captured;
                longer.emplace_back(captured, next & ~caught);
                while (caught) {
                    Squares pawn = take_first(caught);
                    longer.emplace_back(captured | pawn, pawn);
                }
            }
            std::sort(longer.begin(), longer.end());
            walks.clear();
            for (auto [captured, front] : longer) {
                if (walks.empty() || walks.back().first != captured) walks.emplace_back(captured, front);
                else walks.back().second |= front;
            }
        }
        if (may_stay(hawk, pips)) walks.front().second |= hawk;  // the first set is the empty one
        std::vector<Move> moves;
        for (auto [captured, targets] : walks) add(moves, hawk, targets, pips, captured);
        return moves;
    }

    // Where a pawn can end a walk. It enters row 13 only with its last step.
    Squares reach(Squares pawn, int pips, Squares occupied) const {
        Squares free = ~occupied | pawn, ends = pawn;
        for (int step = 0; step < pips; ++step) {
            Squares front = ends & ~FINISH;
            ends = (around(front) | (front << 1 & FINISH)) & free;
        }
        return may_stay(pawn, pips) ? ends | pawn : ends;
    }

    // The finish square that a double six gives the pawn, if any.
    Squares sprint(Squares pawn, Squares occupied) const {
        Squares finish = square_at(column_of(pawn), ROWS), ahead = (finish << 1) - (pawn << 1);
        return occupied & (options->sprint_jumps ? finish : ahead) ? 0 : finish;
    }

    bool any_can_play(Squares candidates, int die, Squares occupied) const {
        while (candidates) {
            if (reach(take_first(candidates), die, occupied)) return true;
        }
        return false;
    }

    std::vector<Move> attacker_moves() const {
        Squares own = pawns[to_move] & ~FINISH & ~moved, occupied = hawk | all_pawns();
        int low = std::min(dice[0], dice[1]), high = std::max(dice[0], dice[1]), total = low + high;
        std::vector<Move> moves, one_die_only;
        for (Squares left = own; left;) {
            Squares pawn = take_first(left);
            // A roll may be split if another pawn can then play the other die.
            for (int die : {low, high == low ? 0 : high}) {
                if (die == 0 || die == total) continue;
                for (Squares targets = reach(pawn, die, occupied); targets;) {
                    Squares target = take_first(targets);
                    bool both = any_can_play(own ^ pawn, total - die, (occupied ^ pawn) | target);
                    (both ? moves : one_die_only).push_back({pawn, target, die});
                }
            }
            Squares targets = reach(pawn, total, occupied);
            add(moves, pawn, total == 12 ? targets | sprint(pawn, occupied) : targets, total);
        }
        if (!moves.empty()) return moves;
        return one_die_only.empty() ? std::vector<Move>{Move{}} : one_die_only;
    }

    void pick(const Move& move) {
        (phase == Phase::SQUARE ? hawk : pawns[to_move]) |= move.target;
        int picked = 0;
        for (const std::string& colour : options->colours) picked += (start_squares(colour) & all_pawns()) != 0;
        phase = picked < (seats == 4 ? 3 : 4) ? Phase::COLOUR : Phase::WALK;
        to_move = (hawk_seat + (phase == Phase::COLOUR ? picked % (seats - 1) : 0)) % seats + 1;
    }

    void walk(const Move& move) {
        if (to_move == hawk_seat) {
            hawk = move.target;
            for (Squares& own : pawns) own &= ~move.captured;
            ++hawk_turns;
        } else if (move.target) {
            pawns[to_move] = (pawns[to_move] ^ move.origin) | move.target;
            int die = dice[0] + dice[1] - move.pips;
            if (die && any_can_play(pawns[to_move] & ~FINISH & ~move.target, die, hawk | all_pawns())) {
                dice = {die, 0};
                moved = move.target;
                return;
            }
        }
        end_turn();
    }

    void end_turn() {
        dice = {};
        moved = 0;
        // Blockout: the only pawn in play is on the start line, and the hawk is right in front of it.
        if (in_play() << 1 == hawk && in_play() & START) {
            for (Squares& own : pawns) own &= FINISH;
        }
        do to_move = to_move % seats + 1;
        while (to_move != hawk_seat && !(pawns[to_move] & ~FINISH));
    }
};

}  // namespace epervier
