"""An OpenAI-compatible endpoint on loopback, which plays by a script and can fail in each way."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789/abcdefghij"
REPLY_TOKENS = 20


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]

    @property
    def is_trial(self):
        return self.prompt.startswith("This is a test")

    @property
    def moves(self):
        return self.prompt.rpartition("one on each line:\n")[2].partition("\n\n")[0].split("\n")

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


@dataclass
class Response:
    """With no status, the connection is dropped."""

    status: int | None = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def says(request, text, ending="stop", **message):
    usage = {"prompt_tokens": len(request.prompt) // 4, "completion_tokens": REPLY_TOKENS}
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": ending}
    return Response(body={"choices": [choice], "usage": usage})


def plays(request, move=None, reasoning="It is listed first."):
    move = move or request.moves[0]
    if request.schema is None:
        return says(request, f"{reasoning}\nFINAL ANSWER: {move}")
    return says(request, json.dumps({"reasoning": reasoning, "move": move}))


def fails(status, message="it failed", code=None, **headers):
    body = {"error": {"message": message, "code": code}}
    return Response(status, body, {name.replace("_", "-"): value for name, value in headers.items()})


class ModelEndpoint(ThreadingHTTPServer):
    """`script` answers the requests of matches, and `trial_script` the one that comes before them."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = self.trial_script = plays
        self.requests = []
        self.answered = []
        """The requests that were charged for, each with its tokens."""
        self.closing = threading.Event()
        """A script that must hang waits for this."""

    def bot(self, *settings, model="tiny"):
        return ",".join([f"llm:{model}", f"url={self.url}", *settings])

    @property
    def asked(self):
        return [request for request in self.requests if not request.is_trial]

    @property
    def tokens(self):
        return sum(tokens for _, tokens in self.answered)

    def first(self, *scripts):
        """Answer the next requests with these scripts or responses, and then play."""
        left = list(scripts)

        def script(request):
            step = left.pop(0) if left else plays
            return step(request) if callable(step) else step

        self.script = script


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        server.requests.append(request)
        response = (server.trial_script if request.is_trial else server.script)(request)
        if response.status is None:
            return
        if isinstance(response.body, dict) and (usage := response.body.get("usage")):
            server.answered.append((request, usage["prompt_tokens"] + usage["completion_tokens"]))
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        with suppress(OSError):  # the referee has given up, or was killed
            self.send_response(response.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(data)} | response.headers
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def model_endpoint():
    with ModelEndpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
