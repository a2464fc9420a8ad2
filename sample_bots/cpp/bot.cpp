// A starter bot. Make it yours by changing what a position or a move is worth in each game.
// Standard output is for the referee, so print your own notes to std::cerr.

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "cases.hpp"
#include "epervier.hpp"
#include "json.hpp"
#include "reading.hpp"

using namespace epervier;

// The chance that a roll covers that many squares.
double chance_to_cover(int squares) {
    static constexpr int AT_LEAST[] = {36, 36, 36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1};
    return squares > 12 ? 0 : AT_LEAST[squares] * (1.0 / 36);
}

// A guess at the seat's points at the end of the round. A pawn is worth more if one roll may take it to
// row 13, and less if one roll may bring the hawk to it.
double expected_points(const Position& position, int seat, double caution) {
    double points = position.points(seat);
    if (!position.pawns[seat] || position.round_over()) return points;
    int hawk_row = row_of(position.hawk), hawk_column = column_of(position.hawk);
    for (Squares left = position.pawns[seat] & ~FINISH; left;) {
        Squares pawn = take_first(left);
        int row = row_of(pawn), column = column_of(pawn);
        double risk = row == 1 ? 0 : chance_to_cover(std::abs(row - hawk_row) + std::abs(column - hawk_column));
        double promise = 0.3 + 0.6 * chance_to_cover(13 - row);
        points += promise * (1 - caution * risk) * position.options->finish_points[column];
    }
    return points;
}

class Bot {
public:
    void start(Json match) {
        game_ = match["game"].text();
        seat_ = match["seat"].number();
        seats_ = match["seats"].number();
        options_ = read_options(match["options"]["epervier"]);
        caution_ = match["parameters"]["caution"].real(1.0);
        random_.seed(match["seed"].number());
        std::clog << game_ << ", seat " << seat_ << ", caution " << caution_ << std::endl;
    }

    std::string choose(Json turn) {
        Json view = turn["view"][game_];
        return game_ == "epervier" ? look_ahead(view) : std::string(strategie(turn["moves"], view).text());
    }

private:
    std::string game_;
    int seat_ = 0, seats_ = 0;
    Options options_;
    double caution_ = 0;  // how much of the risk of capture an attacker counts; bot.toml declares it
    std::mt19937 random_;

    // Plays each move of Épervier, and judges the position that it leads to.
    std::string look_ahead(Json view) {
        Position position = read_position(view, options_, seats_);
        return best_of<Move>(position.moves(), [&](const Move& move) { return judge(position.play(move)); }).text();
    }

    // An attacker wants points for itself. The hawk wants to leave few to the others.
    double judge(const Position& position) const {
        if (position.hawk_seat != seat_) return expected_points(position, seat_, caution_);
        double conceded = 0;
        for (int seat = 1; seat <= seats_; ++seat) conceded += expected_points(position, seat, 0.1);
        return -conceded;
    }

    // Attack when it can, and leave the flag where it is.
    Json strategie(Json moves, Json view) {
        std::string_view flag = flag_square(view);
        return best_of<Json>(moves, [&](Json element) {
            std::string_view move = element.text();
            if (move.find('x') != move.npos) return 2;  // c5xc9
            auto dash = move.find('-');                 // c4-c5
            if (dash == move.npos) return 0;            // sniper@c3, c9?flag or end
            return move.substr(0, dash) == flag ? -1 : 1;
        });
    }

    std::string_view flag_square(Json view) const {
        for (Json piece : view["pieces"]) {
            if (piece["kind"].text() == "flag" && static_cast<int>(piece["seat"].number()) == seat_) {
                return piece["square"].text();
            }
        }
        return {};
    }

    // Chooses at random among the moves that are worth the most.
    template <typename Choice, typename Moves, typename Worth>
    Choice best_of(const Moves& moves, Worth worth_of) {
        std::vector<Choice> best;
        double most = -HUGE_VAL;
        for (const Choice& move : moves) {
            double worth = worth_of(move);
            if (worth > most) {
                most = worth;
                best.clear();
            }
            if (worth == most) best.push_back(move);
        }
        return best[random_() % best.size()];  // the standard distributions differ between compilers
    }
};

int main(int count, char** words) {
    if (count > 1 && std::string_view(words[1]) == "--cases") return run_cases(count > 2 ? words[2] : "--cases FILE");

    std::ios::sync_with_stdio(false);
    // To be sent each turn's events, take them out of this list.
    // endl flushes, or the referee would never get the line.
    std::cout << R"({"hello": {"unread_fields": ["events"]}})" << std::endl;

    Bot bot;
    for (std::string line; std::getline(std::cin, line);) {
        Json message(line);
        if (Json turn = message["turn"]) {
            std::string move = bot.choose(turn);
            std::cout << R"({"answer": {"id": )" << turn["id"].number() << R"(, "move": ")" << move
                      << R"("}})" << std::endl;
        } else if (Json match = message["match_start"]) {
            bot.start(match);
        }
    }
}
