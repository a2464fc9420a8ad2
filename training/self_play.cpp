// Plays rounds of Épervier with a value network, and says what each position's value should have been.
// self_play.py loads it. Squares, teams, movers and outputs are numbered as in the expert's network.py.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>
#ifdef __AVX__
#include <immintrin.h>
#endif

constexpr int ROWS = 13, SQUARES = 104, ABSENT = 104, PAWNS = 8, TEAMS = 4, HAWK = 0;
constexpr int WIDE = 128, NARROW = 32, OUTPUTS = 16, HORIZON = 16;
constexpr int SHORTLIST = 5, SHORTLIST_PER_PAWN = 2;  // the walks of each die that are tried in split rolls
constexpr float RIVALRY = 0.2f;   // what another attacker's point costs an attacker, beside one of its own
constexpr float LAMBDA = 0.6f;    // how much of the next turn's error is passed back, as in TD(lambda)
constexpr float GOAL_WEIGHT = 6;  // what the match is worth in points, in a round that has a total to beat

struct Position {
    int32_t pawns[PAWNS], teams[PAWNS], hawk, mover, turns_left, wait_on_line, sprint_jumps;
};
struct Network {
    int32_t teams;
    const float *pawns, *hawks, *turns, *variants, *hidden, *hidden_bias, *output, *output_bias;
};
using Values = std::array<float, OUTPUTS>;  // each team's points, then the result against each rival total
using Sums = std::array<float, WIDE>;

// ---- The rules, on bitboards ----

using Board = unsigned __int128;
constexpr Board bit(int square) { return Board(1) << square; }
constexpr Board line(int row, int column = 7) {
    return column < 0 ? 0 : bit(column * ROWS + row) | line(row, column - 1);
}
constexpr Board FINISH = line(ROWS - 1), FIELD = (bit(SQUARES) - 1) ^ FINISH ^ line(0);

int pop(Board& squares) {
    int square = uint64_t(squares) ? __builtin_ctzll(squares) : 64 + __builtin_ctzll(squares >> 64);
    squares &= squares - 1;
    return square;
}
Board around(Board squares) {
    return (squares << 1 | squares >> 1 | squares << ROWS | squares >> ROWS) & FIELD;
}
bool is_home(unsigned square) { return square % ROWS == ROWS - 1; }
bool in_play(int square) { return square != ABSENT && !is_home(square); }
bool can_move(const Position& p, int pawn) { return p.teams[pawn] == p.mover && in_play(p.pawns[pawn]); }
Board stay(const Position& p, int square, int pips) {
    return pips % 2 == 0 && (p.wait_on_line || bit(square) & FIELD) ? bit(square) : 0;
}
Position moved(Position p, int pawn, int target) {
    p.pawns[pawn] = target;
    return p;
}

// Where a pawn may end a walk of that many pips.
Board reach(const Position& p, int pawn, int pips) {
    int square = p.pawns[pawn], finish = square / ROWS * ROWS + ROWS - 1;
    Board others = bit(p.hawk), ends = bit(square);
    for (int other : p.pawns)
        if (other != square) others |= bit(other);
    for (int step = 0; step < pips; step++) ends = (around(ends & ~FINISH) | (ends << 1 & FINISH)) & ~others;
    Board crossed = p.sprint_jumps ? bit(finish) : bit(finish + 1) - bit(square + 1);
    if (pips == 12 && !(crossed & others)) ends |= bit(finish);
    return ends | stay(p, square, pips);
}

template <class Visit> void each_walk(const Position& p, int pips, int except_pawn, Visit visit) {
    for (int pawn = 0; pawn < PAWNS; pawn++)
        if (pawn != except_pawn && can_move(p, pawn))
            for (Board ends = reach(p, pawn, pips); ends;) visit(pawn, pop(ends));
}

// Every way for an attacker to play a roll. It is slow, so self-play uses it only when its shortlist is
// empty.
std::vector<Position> attacker_plays(const Position& p, int low, int high) {
    std::vector<Position> whole, single;
    each_walk(p, low + high, -1, [&](int pawn, int target) { whole.push_back(moved(p, pawn, target)); });
    for (int die : {low, high})
        each_walk(p, die, -1, [&](int first, int target) {
            Position half = moved(p, first, target);
            single.push_back(half);
            each_walk(half, low + high - die, first,
                      [&](int pawn, int to) { whole.push_back(moved(half, pawn, to)); });
        });
    if (!whole.empty()) return whole;
    return single.empty() ? std::vector{p} : single;  // one die, or else a pass
}

// Calls visit(pips, ends) for 2 to 12 pips. ends[captured] is where the walks that take that set of pawns
// end.
template <class Visit> void each_hawk_roll(const Position& p, Visit visit) {
    std::array<Board, 1 << PAWNS> ends{bit(p.hawk)};
    for (int pips = 1; pips <= 12; pips++) {
        for (int captured = (1 << PAWNS) - 1; captured >= 0; captured--) {  // larger sets step first
            if (!ends[captured]) continue;
            ends[captured] = around(ends[captured]);
            for (int pawn = 0; pawn < PAWNS; pawn++)
                if (Board prey = bit(p.pawns[pawn]); !(captured >> pawn & 1) && ends[captured] & prey) {
                    ends[captured] ^= prey;
                    ends[captured | 1 << pawn] |= prey;
                }
        }
        Board walked = ends[0];
        ends[0] |= stay(p, p.hawk, pips);
        if (pips >= 2) visit(pips, ends);
        ends[0] = walked;
    }
}

Position after_hawk(Position p, int captured, int target) {
    for (int pawn = 0; pawn < PAWNS; pawn++)
        if (captured >> pawn & 1) p.pawns[pawn] = ABSENT;
    p.hawk = target;
    return p;
}

// Applies Blockout and passes the dice on. A round that is over has no turns left.
Position end_turn(Position p) {
    int left = 0, last = 0, next = TEAMS + 1;
    for (int pawn = 0; pawn < PAWNS; pawn++)
        if (in_play(p.pawns[pawn])) {
            left++;
            last = pawn;
            if (p.teams[pawn] > p.mover) next = std::min(next, p.teams[pawn]);
        }
    if (left == 1 && p.pawns[last] % ROWS == 0 && p.hawk == p.pawns[last] + 1) {
        p.pawns[last] = ABSENT;
        left = 0;
    }
    p.turns_left = left ? p.turns_left - (p.mover == HAWK) : 0;
    p.mover = next > TEAMS ? HAWK : next;
    return p;
}

// ---- The network ----

template <size_t N> void add(std::array<float, N>& sums, const float* __restrict row, float scale = 1) {
    for (size_t i = 0; i < N; i++) sums[i] += scale * row[i];
}

// A bit for each of 32 numbers that is above zero. It may also be set for a zero, which does no harm.
uint32_t positive(const float* numbers) {
    uint32_t bits = 0;
#ifdef __AVX__
    for (int i = 0; i < 32; i += 8) bits |= uint32_t(_mm256_movemask_ps(-_mm256_loadu_ps(numbers + i))) << i;
#else
    for (int i = 0; i < 32; i++) bits |= uint32_t(numbers[i] > 0) << i;
#endif
    return bits;
}

// One layer. It skips the inputs that are not above zero, which are most of them.
template <size_t N, size_t M>
auto layer(const std::array<float, M>& inputs, const float* weights, const float* bias) {
    typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
    Board active = 0;
    for (size_t i = 0; i < M; i += 32) active |= Board(positive(&inputs[i])) << i;
    Lanes sums[N / 8];
    for (size_t j = 0; j < N / 8; j++) sums[j] = ((const Lanes*)bias)[j];
    for (size_t start = 0; start < M; start += 64)
        for (uint64_t bits = active >> start; bits; bits &= bits - 1) {
            size_t i = start + __builtin_ctzll(bits);
            for (size_t j = 0; j < N / 8; j++) sums[j] += inputs[i] * ((const Lanes*)(weights + i * N))[j];
        }
    std::array<float, N> outputs;
    for (size_t j = 0; j < N / 8; j++) ((Lanes*)outputs.data())[j] = sums[j];
    return outputs;
}

// How many pawns of each team are home, and how many may still get there.
struct Counts {
    int home[TEAMS] = {}, playing[TEAMS] = {};
    explicit Counts(const Position& p) {
        for (int pawn = 0; pawn < PAWNS; pawn++) {
            home[p.teams[pawn] - 1] += is_home(p.pawns[pawn]);
            playing[p.teams[pawn] - 1] += p.turns_left && in_play(p.pawns[pawn]);
        }
    }
};

// The network's values for a position, or the exact ones if the round is over.
Values evaluate(const Network& net, const Position& p) {
    auto seen = [&](int square) {
        return p.hawk < SQUARES / 2 ? square : (7 - square / ROWS) * ROWS + square % ROWS;
    };
    Values raw{}, values{};
    raw[TEAMS] = 0.5f;  // a round that ends on exactly the rival's total is a draw
    if (p.turns_left) {
        int side = p.mover != HAWK, hawk = side * SQUARES / 2 + seen(p.hawk);
        Sums sums{};
        add(sums, net.hawks + hawk * WIDE);
        add(sums, net.turns + (side * HORIZON + std::min(p.turns_left, HORIZON) - 1) * WIDE);
        add(sums, net.variants + (side * 4 + p.wait_on_line + 2 * p.sprint_jumps) * WIDE);
        for (int pawn = 0; pawn < PAWNS; pawn++) {
            if (p.pawns[pawn] == ABSENT) continue;
            int row = (hawk * net.teams + p.teams[pawn] - 1) * (SQUARES + 1) + seen(p.pawns[pawn]);
            add(sums, net.pawns + row * WIDE);
        }
        auto hidden =
            layer<NARROW>(sums, net.hidden + p.mover * WIDE * NARROW, net.hidden_bias + p.mover * NARROW);
        raw = layer<OUTPUTS>(hidden, net.output + p.mover * NARROW * OUTPUTS,
                             net.output_bias + p.mover * OUTPUTS);
    }
    Counts n(p);
    for (int team = 0; team < net.teams; team++)
        values[team] =
            n.home[team] + std::clamp<float>(0.5f * n.playing[team] + raw[team], 0, n.playing[team]);
    for (int total = 0; net.teams == 1 && total <= n.home[0] + n.playing[0]; total++)
        values[TEAMS + total] =
            total < n.home[0] ? 1 : std::clamp<float>(raw[TEAMS + total - n.home[0]], 0, 1);
    return values;
}

// The outputs that would make `evaluate` give these values. Those that it does not read are NaN.
Values outputs_for(const Network& net, const Position& p, const Values& values) {
    Counts n(p);
    Values raw;
    raw.fill(NAN);
    for (int team = 0; team < net.teams; team++)
        if (n.playing[team]) raw[team] = values[team] - n.home[team] - 0.5f * n.playing[team];
    for (int need = 0; net.teams == 1 && need <= n.playing[0]; need++)
        raw[TEAMS + need] = values[TEAMS + n.home[0] + need];
    return raw;
}

// ---- The best play of every roll ----

struct Play {
    Position after;
    Values values;
};
using Plays = std::vector<const Play*>;

Play play(const Network& net, const Position& walked) {
    Position after = end_turn(walked);
    return {after, evaluate(net, after)};
}

// How much the mover likes the values. With a `goal` of 0 or more, it also cares about beating that total.
float merit(const Values& values, int mover, int goal = -1) {
    float all =
        values[0] + values[1] + values[2] + values[3] + (goal < 0 ? 0 : GOAL_WEIGHT * values[TEAMS + goal]);
    if (mover == HAWK) return -all;
    return goal < 0 ? values[mover - 1] - RIVALRY * (all - values[mover - 1]) : all;
}

// Calls visit(chance, plays) for each sum. Walks that capture two pawns fewer than the most are left out.
template <class Visit> void hawk_rolls(const Network& net, const Position& p, Visit visit) {
    static Play valued[1 << PAWNS][SQUARES];
    Board known[1 << PAWNS] = {};
    Plays plays;
    each_hawk_roll(p, [&](int pips, const auto& ends) {
        int most = 0;
        for (int captured = 0; captured < 1 << PAWNS; captured++)
            if (ends[captured]) most = std::max(most, __builtin_popcount(captured));
        plays.clear();
        for (int captured = 0; captured < 1 << PAWNS; captured++)
            for (Board targets = ends[captured]; targets && __builtin_popcount(captured) >= most - 1;) {
                int target = pop(targets);
                if (!(known[captured] & bit(target)))
                    valued[captured][target] = play(net, after_hawk(p, captured, target));
                known[captured] |= bit(target);
                plays.push_back(&valued[captured][target]);
            }
        visit((6 - std::abs(pips - 7)) / 36.f, plays);
    });
}

// Calls visit(chance, plays) for each roll. A split roll pairs only the walks that look best on their own.
template <class Visit> void attacker_rolls(const Network& net, const Position& p, Visit visit) {
    struct Walk {
        float merit;
        int pawn, target;
    };
    static Play alone[PAWNS][SQUARES];
    Board known[PAWNS] = {};
    std::vector<Walk> whole[13], shortlist[7], walks;
    for (int pips = 1; pips <= 12; pips++) {
        walks.clear();
        each_walk(p, pips, -1, [&](int pawn, int target) {
            if (!(known[pawn] & bit(target))) alone[pawn][target] = play(net, moved(p, pawn, target));
            known[pawn] |= bit(target);
            walks.push_back({merit(alone[pawn][target].values, p.mover), pawn, target});
        });
        whole[pips] = walks;
        if (pips > 6) continue;
        std::sort(walks.begin(), walks.end(), [](const Walk& a, const Walk& b) { return a.merit > b.merit; });
        int taken[PAWNS] = {};
        for (const Walk& walk : walks)
            if (shortlist[pips].size() < SHORTLIST && taken[walk.pawn]++ < SHORTLIST_PER_PAWN)
                shortlist[pips].push_back(walk);
    }
    auto in_order = [&](const Walk& first, const Walk& second, int die) {
        return reach(moved(p, first.pawn, first.target), second.pawn, die) & bit(second.target);
    };
    Plays plays;
    std::vector<Play> splits;
    for (int low = 1; low <= 6; low++)
        for (int high = low; high <= 6; high++) {
            plays.clear();
            splits.clear();
            for (const Walk& walk : whole[low + high]) plays.push_back(&alone[walk.pawn][walk.target]);
            for (const Walk& a : shortlist[low])
                for (const Walk& b : shortlist[high])
                    if ((low == high ? a.pawn < b.pawn : a.pawn != b.pawn) &&
                        (in_order(a, b, high) || in_order(b, a, low)))
                        splits.push_back(play(net, moved(moved(p, a.pawn, a.target), b.pawn, b.target)));
            if (plays.empty() && splits.empty())
                for (const Position& walked : attacker_plays(p, low, high))
                    splits.push_back(play(net, walked));
            for (const Play& split : splits) plays.push_back(&split);
            visit((low == high ? 1 : 2) / 36.f, plays);
        }
}

// ---- What Python calls ----

// Plays one round from `start`, and returns its number of turns. For each turn it writes the position and the
// outputs to learn: the mean over all rolls of the best play's values, corrected by how later turns went.
extern "C" int play_round(const Network* net, const Position* start, uint32_t seed, float exploration,
                          int goal, Position* positions, Values* targets) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> uniform;
    std::vector<Play> played;
    std::vector<bool> explored;
    for (Position p = *start; p.turns_left; p = played.back().after) {
        Values mean{};
        Play chosen;
        float draw = uniform(random);
        explored.push_back(uniform(random) < exploration);
        auto visit = [&](float chance, const Plays& plays) {
            auto best = [&](int aim) -> const Play& {
                const Play* found = nullptr;
                float most = -INFINITY;
                for (const Play* other : plays)
                    if (float liking = merit(other->values, p.mover, aim); liking > most) {
                        most = liking;
                        found = other;
                    }
                return *found;
            };
            Values values = best(-1).values;
            for (const Play* other : plays)  // each result assumes the play that is best for that result
                for (int i = TEAMS; i < OUTPUTS; i++)
                    values[i] = p.mover == HAWK ? std::min(values[i], other->values[i])
                                                : std::max(values[i], other->values[i]);
            add(mean, values.data(), chance);
            // The dice show the roll whose share of the range from 0 to 1 holds `draw`.
            if (draw >= 0 && draw < chance + 1e-5f)
                chosen = explored.back() ? *plays[random() % plays.size()] : best(goal);
            draw -= chance;
        };
        if (p.mover == HAWK)
            hawk_rolls(*net, p, visit);
        else
            attacker_rolls(*net, p, visit);
        positions[played.size()] = p;
        targets[played.size()] = mean;
        played.push_back(chosen);
    }
    int turns = played.size();
    for (int turn = turns - 2; turn >= 0; turn--)
        for (int i = 0; i < OUTPUTS && !explored[turn]; i++)
            targets[turn][i] += LAMBDA * (targets[turn + 1][i] - played[turn].values[i]);
    for (int turn = 0; turn < turns; turn++)
        targets[turn] = outputs_for(*net, positions[turn], targets[turn]);
    return turns;
}

// Writes the position after every legal play of a roll, for the test against the referee's rules.
extern "C" int legal_plays(const Position* p, int low, int high, Position* after) {
    int count = 0;
    if (p->mover != HAWK)
        for (const Position& walked : attacker_plays(*p, low, high)) after[count++] = end_turn(walked);
    else
        each_hawk_roll(*p, [&](int pips, const auto& ends) {
            for (int captured = 0; pips == low + high && captured < 1 << PAWNS; captured++)
                for (Board targets = ends[captured]; targets;)
                    after[count++] = end_turn(after_hawk(*p, captured, pop(targets)));
        });
    return count;
}

// ---- The steps of learning that numpy does slowly ----

// Adds each of `count` rows to the `width` rows of `table` that `indices` names for it.
extern "C" void add_rows(Sums* table, const int64_t* indices, const Sums* rows, int count, int width) {
    for (int i = 0; i < count * width; i++) add(table[indices[i]], rows[i / width].data());
}

// The reverse: each of `count` rows becomes the sum of the rows of `table` that `indices` names for it.
extern "C" void sum_rows(const Sums* table, const int64_t* indices, Sums* rows, int count, int width) {
    for (int i = 0; i < count * width; i++) add(rows[i / width], table[indices[i]].data());
}

// One step of Adam. The tiny terms keep unused weights' averages away from subnormal numbers, which are slow.
extern "C" void adam(float* __restrict weights, const float* gradient, float* __restrict mean,
                     float* __restrict square, int count, float rate, float mean_decay, float square_decay) {
    for (int i = 0; i < count; i++) {
        mean[i] = mean_decay * mean[i] + (1 - mean_decay) * gradient[i] + 1e-20f;
        square[i] = square_decay * square[i] + (1 - square_decay) * gradient[i] * gradient[i] + 1e-20f;
        weights[i] -= rate * mean[i] / (std::sqrt(square[i]) + 0.01f);
    }
}
