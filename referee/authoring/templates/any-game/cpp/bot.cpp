// A starter bot. Make it yours by changing what a move is worth.
// Standard output is for the referee, so print your own notes to std::cerr.

#include <cmath>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"

class Bot {
public:
    void start(Json match) {
        seat_ = match["seat"].number();
        random_.seed(match["seed"].number());
        std::clog << match["game"].text() << ", seat " << seat_ << std::endl;
    }

    // Chooses at random among the moves that are worth the most.
    std::string_view choose(Json turn) {
        Json view = turn["view"]["plain"];
        std::vector<std::string_view> best;
        double most = -HUGE_VAL;
        for (Json move : turn["moves"]) {
            double own = worth(move.text(), view);
            if (own > most) {
                most = own;
                best.clear();
            }
            if (own == most) best.push_back(move.text());
        }
        return best[random_() % best.size()];  // the standard distributions differ between compilers
    }

private:
    int seat_ = 0;
    std::mt19937 random_;

    // All moves are worth the same for now. The page in rules/ says what the view holds.
    double worth(std::string_view move, Json view) const { return 0; }
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cout << R"({"hello": {}})" << std::endl;  // endl flushes, or the referee would never get the line

    Bot bot;
    for (std::string line; std::getline(std::cin, line);) {
        Json message(line);
        if (Json turn = message["turn"]) {
            std::string_view move = bot.choose(turn);  // it keeps its JSON escapes, so it can be sent as it is
            std::cout << R"({"answer": {"id": )" << turn["id"].number() << R"(, "move": ")" << move
                      << R"("}})" << std::endl;
        } else if (Json match = message["match_start"]) {
            bot.start(match);
        }
    }
}
