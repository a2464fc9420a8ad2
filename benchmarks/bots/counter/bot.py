"""Counts until a deadline, as a search would, and logs when it began and how far it got."""

import json
import sys
import time

THINK_S = 0.02

print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        began, count = time.time(), 0
        while time.time() < began + THINK_S:
            count += 1
        print(began, count, file=sys.stderr, flush=True)
        print(json.dumps({"answer": {"id": turn["id"], "move": turn["moves"][-1]}}), flush=True)
