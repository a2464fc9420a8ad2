"""Python bots over gRPC, beside kaggle-environments' ConnectX with each agent behind an HTTP server."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from io import StringIO

from benchmarks import running
from benchmarks.method import Row, interleaved

_DEALS = 500
_DECISIONS = 150
_SERVER = """
import sys
from kaggle_environments import main
main.action_http(main.parse_args({"host": "127.0.0.1", "port": int(sys.argv[1])}))
"""


def rows():
    ours, theirs = interleaved(
        lambda: running.play(["benchmarks/bots/racer"] * 2, _DEALS).decision_us, _their_us
    )
    what = "Decisions a second over gRPC, beside Kaggle's over HTTP"
    yield Row(what, f"{1e6 / ours:,.0f}", f"{1e6 / theirs:,.0f}", f"{theirs / ours:.0f}×")


def _their_us():
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):  # it lists the games that it cannot load
        import kaggle_environments

    with ExitStack() as stack:
        agents = [f"http://127.0.0.1:{_serve(stack)}?agents[]=random" for _ in range(2)]
        environment, decisions = kaggle_environments.make("connectx"), 0
        environment.run(agents)
        began = time.perf_counter()
        while decisions < _DECISIONS:
            steps = environment.run(agents)
            assert [agent.status for agent in steps[-1]] == ["DONE", "DONE"]
            decisions += len(steps) - 1
        return (time.perf_counter() - began) / decisions * 1e6


def _serve(stack):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = stack.enter_context(subprocess.Popen([sys.executable, "-c", _SERVER, str(port)], **quiet))
    stack.callback(server.kill)
    while server.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return port
        time.sleep(0.1)
    raise RuntimeError("Kaggle's agent server did not start")
