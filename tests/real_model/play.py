"""`make test-models`: a real model, served by llama.cpp, must finish three games with no fault.

python -m tests.real_model.play LLAMA_SERVER MODEL.gguf
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from referee import api

GAMES = {
    "openspiel:tic_tac_toe": {"deals": 2},
    "openspiel:kuhn_poker": {"deals": 2},
    "epervier": {"deals": 1, "options": {"max_turns": 1}},
}
# So small a model never ends its reasoning unless the schema makes it.
SETTINGS = "temperature=0,max_tokens=200,reasoning_length=40"
START_S = 300


@contextmanager
def serving(program, weights, log):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192", "--parallel", "1"]
    flags += ["--threads", os.environ.get("MODEL_THREADS", "1")]
    with subprocess.Popen([program, "--model", weights, *flags], stdout=log, stderr=log) as server:
        try:
            wait_until_ready(server, f"http://127.0.0.1:{port}/health", log.name)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def wait_until_ready(server, url, log_path):
    deadline, direct = (
        time.monotonic() + START_S,
        urllib.request.build_opener(urllib.request.ProxyHandler({})),
    )
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(url):
            return
        time.sleep(0.5)
    sys.exit(f"llama-server did not start:\n{Path(log_path).read_text()}")


def finishes_without_fault(game, keys, url, folder):
    bots = [f"llm:SmolLM2-135M-Instruct,url={url},name=smol,{SETTINGS}", "random"]
    settings = {"game": game, "bots": bots, "seed": 1, "clock": {"move_ms": 20_000}, **keys}
    results = api.run_tournament(settings, folder, jobs=1)
    (row,) = (row for row in results.standings if row.bot == "smol")
    payoff = "" if row.payoff is None else f", mean payoff {row.payoff:+.2f}"
    print(
        f"{game}: {row.matches} matches against random, {row.wins} won, score {row.score:.0%}{payoff}, "
        f"{row.tokens:,} tokens, {row.retries} retries, {row.faults} faults",
        flush=True,
    )
    return results.complete and not row.faults


def main(program, weights):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Path(scratch, "server.log").open("w") as log,
        serving(program, weights, log) as url,
    ):
        passed = [
            finishes_without_fault(game, keys, url, Path(scratch, str(number)))
            for number, (game, keys) in enumerate(GAMES.items())
        ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
