// Tests epervier.hpp against a file of cases, as `referee positions epervier` prints them.
#pragma once

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "reading.hpp"

namespace epervier {

// The first key of a case's `after` that the position disagrees with, or "".
inline std::string wrong_key(const Position& found, Json after) {
    Position wanted = read_position(after, *found.options, found.seats);
    if (found.hawk != wanted.hawk) return "hawk";
    if (found.pawns != wanted.pawns) return "attackers";
    if (found.dice != wanted.dice) return "dice";
    if (found.moved != wanted.moved) return "moved";
    if (found.round_over() != after["round_over"].is_true()) return "round_over";
    if (after["to_move"] && found.to_move != wanted.to_move) return "to_move";
    int seat = 0;
    for (Json points : after["points"]) {
        if (++seat > found.seats || found.points(seat) != static_cast<int>(points.number())) return "points";
    }
    return "";
}

// What the rules get wrong in one case, or "".
inline std::string problem_in(Json test) {
    Json written = test["position"];
    if (written["game"].text() != "epervier") return "it is not a case of epervier";
    Options options = read_options(written["options"]);
    Position position = read_position(written, options, written["seats"].number());
    std::vector<Move> moves = position.moves();
    std::vector<std::string> found, wanted;
    for (const Move& move : moves) found.push_back(move.text());
    for (Json move : test["moves"]) wanted.emplace_back(move.text());

    for (const std::string& move : wanted) {
        if (!std::count(found.begin(), found.end(), move)) return move + " is missing";
    }
    for (const std::string& move : found) {
        if (!std::count(wanted.begin(), wanted.end(), move)) return move + " is not legal";
    }
    if (found.size() != wanted.size()) return "a move is listed twice";
    // A case's moves are sorted as text, or else they are in the order of a turn.
    if (!std::is_sorted(wanted.begin(), wanted.end()) && found != wanted) return "the moves are in another order";

    if (!test["after"]) return "";
    std::string play(test["play"].text());
    auto played = std::find(found.begin(), found.end(), play);
    if (played == found.end()) return play + " cannot be played";
    std::string key = wrong_key(position.play(moves[played - found.begin()]), test["after"]);
    return key.empty() ? "" : key + " is wrong after " + play;
}

// Prints each case that fails. Returns the program's exit status.
inline int run_cases(const char* path) {
    std::ifstream file(path);
    int number = 0, cases = 0, failures = 0;
    for (std::string line; std::getline(file, line);) {
        ++number;
        Json test(line);
        if (!test) continue;
        ++cases;
        if (std::string problem = problem_in(test); !problem.empty()) {
            ++failures;
            std::cout << "line " << number << ", " << test["name"].text() << ": " << problem << '\n';
        }
    }
    if (cases == 0) {
        std::cerr << path << ": cannot be read, or has no cases\n";
        return 2;
    }
    std::cout << cases - failures << " of " << cases << " cases pass\n";
    return failures ? 1 : 0;
}

}  // namespace epervier
