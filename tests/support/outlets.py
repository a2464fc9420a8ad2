"""All that a running arena tells a visitor: each route of its app, each file, and each gRPC method."""

import itertools
import re
from pathlib import Path
from unittest.mock import MagicMock
from urllib.parse import quote

import grpc
from google.protobuf.message_factory import GetMessageClass

from referee.arena.web.app import web_app
from referee.arena.web.sign_in import SIGN_IN
from referee.tournament.config import load_tournament
from referee.v1 import arena_pb2, referee_pb2
from tests.support.commands import referee
from tests.support.web_client import Client

ARENA = Path("arena")


def everything_told(arena, token, ids, bot):
    """The text of each answer, by what was asked. The visitor asks about those ids and that bot."""
    flags = ("--from", arena.address, *(("--token", token) if token else ()))
    commands = {
        "standings": referee("standings", *flags).stdout,
        "standings --json": referee("standings", *flags, "--json").stdout,
    }
    return commands | _pages(arena, token, ids, bot) | _calls(arena, token, ids, bot)


def places_that_tell(told, secrets):
    """Each secret that is in an answer, or in the address of a file that is served, with what was asked."""
    texts = {asked: (asked * text.startswith("200") + text).lower() for asked, text in told.items()}
    return [(asked, secret) for asked, text in texts.items() for secret in secrets if secret.lower() in text]


def routes():
    """The app is built only to list its routes, so it needs no real services."""
    services = MagicMock(tournament=load_tournament("cup.toml"))
    services.store.folder = ARENA
    return web_app(services).routes


def _pages(arena, token, ids, bot):
    client, told = Client(arena, token), {}
    form = {"bot": bot, "form_key": client.form_key("/me") if token else ""}
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    values = {"id": ids, "number": ["1"], "language": ["python"], "path": _file_names()}
    for route in routes():
        names = re.findall(r"\{(\w+)\}", route.path_format)
        # Each analysis starts a process, so only one match's is asked for.
        choices = [values[name][:1] if "/analysis/" in route.path else values[name] for name in names]
        for chosen in itertools.product(*choices):
            path = quote(route.path_format.format(**dict(zip(names, chosen, strict=True))))
            if "POST" in getattr(route, "methods", ()):
                responses = {f"POST {path}": client.request(path, form)}
                if token and responses[f"POST {path}"].headers["location"] == SIGN_IN:
                    client.sign_in(token)
                    form["form_key"] = client.form_key("/me")
            else:
                addresses = [path] if names else [path, f"{path}?final=1"]
                responses = {address: client.request(address, **headers) for address in addresses}
            for asked, response in responses.items():
                told[asked] = f"{response.status}\n{response.headers}{response.text}"
    return told


def _file_names():
    """Each file of a site by its place in that site, and each other file by its place in the arena."""
    names = (path.relative_to(ARENA).as_posix() for path in ARENA.rglob("*") if path.is_file())
    return sorted({name.rpartition("site/")[2] for name in names})


def _calls(arena, token, ids, bot):
    listings = [
        {"own": own, "bot": name, "of_final": of_final}
        for own, name, of_final in itertools.product((False, True), ("", bot), (False, True))
    ]
    requests = {
        "GetEntrant": [{}],
        "Submit": [{"name": bot, "chunk": b"no zip"}],
        "Withdraw": [{"bot": bot}],
        "GetStandings": [{}],
        "ListMatches": listings,
        "GetRecord": [{"id": match_id} for match_id in ids],
        "Watch": [{}],
        "Play": [{"hello": {"token": "wrong"}}],
    }
    services = [
        *arena_pb2.DESCRIPTOR.services_by_name.values(),
        *referee_pb2.DESCRIPTOR.services_by_name.values(),
    ]
    with grpc.insecure_channel(arena.address, [("grpc.enable_http_proxy", 0)]) as channel:
        return {
            f"{method.name} {fields}": _call(channel, method, fields, token)
            for service in services
            for method in service.methods
            for fields in requests[method.name]
        }


def _call(channel, method, fields, token):
    """Any call can be made as a stream in both directions."""
    request = GetMessageClass(method.input_type)(**fields).SerializeToString()
    call = channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
    replies = call(iter([request]), metadata=[("authorization", f"Bearer {token or ''}")], timeout=60)
    try:
        read = itertools.islice(replies, 1 if method.name == "Watch" else None)
        return b"".join(read).decode(errors="replace")
    except grpc.RpcError as error:
        return f"{error.code().name} {error.details()}"
    finally:
        replies.cancel()
