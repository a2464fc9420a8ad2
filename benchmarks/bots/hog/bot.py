"""Has 8 processes, each in a session of its own, that spin in every other half second of the clock."""

import json
import os
import sys
import time

for _ in range(8):
    if not os.fork():
        os.close(0)
        os.close(1)
        os.setsid()
        while True:
            if time.time() % 1 < 0.5:
                time.sleep(0.5 - time.time() % 0.5)

print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    if turn := json.loads(line).get("turn"):
        time.sleep(0.02)  # so that it also spins while another table thinks
        print(json.dumps({"answer": {"id": turn["id"], "move": turn["moves"][0]}}), flush=True)
