// A starter bot. Make it yours by changing what a move is worth in each game.
// Standard output is for the referee, so print your own notes to std::cerr.

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdint>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"

// The row of the square that `text` begins with.
int row(std::string_view text) {
    int number = 0;
    std::from_chars(text.data() + 1, text.data() + text.size(), number);
    return number;
}

class Bot {
public:
    void start(Json match) {
        game_ = match["game"].text();
        seat_ = match["seat"].number();
        random_.seed(match["seed"].number());
    }

    std::string_view choose(Json turn) {
        Json moves = turn["moves"], view = turn["view"][game_];
        return game_ == "epervier" ? epervier(moves, view) : strategie(moves, view);
    }

private:
    std::string game_;
    std::uint32_t seat_ = 0;
    std::mt19937 random_;

    // The hawk captures all it can. An attacker runs for row 13.
    std::string_view epervier(Json moves, Json view) {
        bool walking = view["phase"].text() == "walk";
        bool is_hawk = view["hawk_seat"].number() == seat_;
        return best_of(moves, [&](std::string_view move) -> int {
            if (!walking) return 0;
            if (is_hawk) return std::count(move.begin(), move.end(), 'x');  // d13-c7:7xc9xd10
            int target = row(move.substr(move.find('-') + 1));              // c1-e5:6
            return target == 13 ? 100 : target - row(move);
        });
    }

    // Attack when it can, and leave the flag where it is.
    std::string_view strategie(Json moves, Json view) {
        std::string_view flag = flag_square(view);
        return best_of(moves, [&](std::string_view move) {
            if (move.find('x') != move.npos) return 2;  // c5xc9
            auto dash = move.find('-');                 // c4-c5
            if (dash == move.npos) return 0;            // sniper@c3, c9?flag or end
            return move.substr(0, dash) == flag ? -1 : 1;
        });
    }

    std::string_view flag_square(Json view) const {
        for (Json piece : view["pieces"]) {
            if (piece["kind"].text() == "flag" && piece["seat"].number() == seat_) {
                return piece["square"].text();
            }
        }
        return {};
    }

    // Chooses at random among the moves that are worth the most.
    template <typename Worth>
    std::string_view best_of(Json moves, Worth worth_of) {
        std::vector<std::string_view> best;
        int most = INT_MIN;
        for (Json element : moves) {
            std::string_view move = element.text();
            int worth = worth_of(move);
            if (worth > most) {
                most = worth;
                best.clear();
            }
            if (worth == most) best.push_back(move);
        }
        return best[random_() % best.size()];  // the standard distributions differ between compilers
    }
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cout << R"({"hello": {}})" << std::endl;  // endl flushes, or the referee would never get the line

    Bot bot;
    for (std::string line; std::getline(std::cin, line);) {
        Json message(line);
        if (Json turn = message["turn"]) {
            std::string_view move = bot.choose(turn);
            std::cout << R"({"answer": {"id": )" << turn["id"].number() << R"(, "move": ")" << move
                      << R"("}})" << std::endl;
        } else if (Json match = message["match_start"]) {
            bot.start(match);
        }
    }
}
