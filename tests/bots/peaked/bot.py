"""A bot whose best values are known: the further it is from them, the more often it moves at random."""

import json
import random
import re
import sys

BEST = {"risk": 1.4, "depth": -400}
WIDTH = {"risk": 2, "depth": 2000}


def worth(move, turn, match):
    if match["game"] == "connect-four":  # each seat races to fill a column of its own
        return move == "17"[match["seat"] - 1]
    view = turn["view"]["epervier"]
    if view["phase"] != "walk":
        return 0
    if view["hawk_seat"] == match["seat"]:
        return move.count("x")
    origin, target, _ = map(int, re.findall(r"\d+", move))
    return 100 if target == 13 else target - origin


print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if start := message.get("match_start"):
        match, generator = start, random.Random(start["seed"])
        error_rate = 0.1 + sum(((start["parameters"][name] - BEST[name]) / WIDTH[name]) ** 2 for name in BEST)
    elif turn := message.get("turn"):
        moves = turn["moves"]
        generator.shuffle(moves)
        is_error = generator.random() < error_rate
        move = moves[0] if is_error else max(moves, key=lambda move: worth(move, turn, match))
        print(json.dumps({"answer": {"id": turn["id"], "move": move}}), flush=True)
