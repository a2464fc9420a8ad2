import json
import sys

print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        moves = turn["moves"]
        print(json.dumps(dict(answer=dict(id=turn["id"], move=moves[-1]))), flush=True)
