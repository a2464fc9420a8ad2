// Reads Épervier's options and positions from the referee's JSON.
#pragma once

#include "epervier.hpp"
#include "json.hpp"

namespace epervier {

// An option that is missing keeps its default.
inline Options read_options(Json json) {
    Options options;
    std::size_t colours = 0, columns = 0;
    for (Json colour : json["colours"]) options.colours.at(colours++) = colour.text();
    for (Json points : json["finish_points"]) options.finish_points.at(columns++) = points.number();
    options.wait_on_line = json["wait_on_line"].is_true();
    options.sprint_jumps = json["sprint_jumps"].is_true();
    if (Json turns = json["max_turns"]) options.max_turns = turns.number();
    return options;
}

// Reads a turn's view or a test case's position. They differ in how they list the attackers.
inline Position read_position(Json json, const Options& options, int seats) {
    Position position;
    position.options = &options;
    position.seats = seats;
    position.hawk_seat = json["hawk_seat"].number();
    position.to_move = json["to_move"].number();
    std::string_view phase = json["phase"].text();
    position.phase = phase == "square" ? Phase::SQUARE : phase == "colour" ? Phase::COLOUR : Phase::WALK;
    position.hawk = square_named(json["hawk"].text());
    position.moved = square_named(json["moved"].text());
    position.hawk_turns = json["hawk_turns"].number();
    std::size_t dice = 0;
    for (Json die : json["dice"]) position.dice.at(dice++) = die.number();

    Json attackers = json["attackers"];
    for (Json pawn : attackers) {  // [{"seat": 2, "square": "a1"}]
        position.pawns.at(pawn["seat"].number()) |= square_named(pawn["square"].text());
    }
    for (int seat = 1; seat <= seats; ++seat) {  // {"2": ["a1"]}
        for (Json name : attackers[std::to_string(seat)]) position.pawns.at(seat) |= square_named(name.text());
    }
    return position;
}

}  // namespace epervier
