import json
import sys

print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        moves = turn["moves"]
        move = moves[-1]
        print(json.dumps({"answer": {"id": turn["id"], "move": move}}), flush=True)
