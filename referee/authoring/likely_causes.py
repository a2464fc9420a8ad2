"""Advice for a bot's author: the usual cause of each kind of fault."""

import platform
import re
import site
import sysconfig
from functools import cache
from importlib import metadata

from referee.build.manifest import ENGINE_PROTOCOLS, Transport
from referee.match.faults import FaultCode, FaultReason, Violation
from referee.runtime.engine_check import REFUSALS
from referee.translations.message import Message

_BY_CODE: dict[str, str] = {
    FaultCode.NOT_JSON: Message("causes.debug_print"),
    FaultCode.WRONG_ID: Message("causes.wrong_id"),
    FaultCode.OUT_OF_TURN: Message("causes.out_of_turn"),
    FaultCode.ANSWER_BEFORE_HELLO: Message("causes.hello_first"),
    FaultCode.SECOND_HELLO: Message("causes.one_hello"),
    FaultCode.ILLEGAL_MOVE: Message("causes.illegal_move"),
    FaultCode.LATE_ANSWER: Message("causes.thinks_too_long"),
}

_OF_ENGINES: dict[str, str] = {
    FaultCode.ILLEGAL_MOVE: Message("causes.engine_move"),
    FaultCode.LATE_ANSWER: Message("causes.engine_time"),
}

# These are other programs' messages, so their text is all that there is to go by.
_BY_OUTPUT = {
    "Read-only file system": Message("causes.read_only"),
    "\r": Message("causes.crlf"),
    "token is wrong": Message("causes.wrong_token"),
}

# What a language's tools print when a package is missing, by the file that lists that language's packages.
_MISSING_PACKAGE = {
    "requirements.txt": re.compile("No module named|No matching distribution found"),
    "package.json": re.compile(
        r"Cannot find (module|package) '(?![./]|\w:)|npm (error|ERR!) code (EAI_AGAIN|ENOTFOUND|ENETUNREACH)"
    ),
    "go.mod": re.compile(
        "no required module provides|cannot find module providing|missing go.sum entry"
        "|inconsistent vendoring|module lookup disabled|: dial tcp"
    ),
    "Cargo.toml": re.compile(
        "no matching package named|failed to (get `|download|calculate checksum|load source for dependency)"
    ),
}


def likely_cause(violation: Violation, transport: Transport, may_fetch: bool) -> str:
    """A sentence of advice, or empty text if there is none."""
    if violation.reason is FaultReason.NO_START and transport == "grpc" and '"hello"' in violation.stderr:
        return Message("causes.wrong_transport")
    if cause := cause_in_output(violation.stderr, may_fetch):
        return cause
    if violation.code in REFUSALS:
        return Message("causes.engine_options")
    if transport in ENGINE_PROTOCOLS and violation.code in _OF_ENGINES:
        return _OF_ENGINES[violation.code]
    if violation.code in (
        FaultCode.NO_HELLO,
        FaultCode.NO_ANSWER,
        FaultCode.NO_GREETING,
        FaultCode.NOT_READY,
    ):
        if transport != "grpc":
            return Message("causes.unflushed")
        return Message("causes.stuck")
    if violation.reason in (FaultReason.CRASH, FaultReason.NO_START):
        return Message("causes.error_in_bot") if violation.stderr else Message("causes.ended_early")
    return _BY_CODE.get(violation.code, "")


def cause_in_output(output: str, may_fetch: bool) -> str:
    for file, signs in _MISSING_PACKAGE.items():
        if signs.search(output):
            if may_fetch:
                return Message("causes.list_package", file=file)
            return Message("causes.ship_package", advice=how_to_ship_packages(file, is_listed=False))
    text = output.replace("\r\n", "\n")
    return next((cause for sign, cause in _BY_OUTPUT.items() if sign in text), "")


def how_to_ship_packages(file: str, is_listed: bool) -> str:
    """Advice for an arena that fetches nothing. `is_listed` says whether `file` names the packages."""
    if file == "requirements.txt":
        wanted = f"-r {file}" if is_listed else "PACKAGE"
        command = f"python -m pip install --target vendor {_pip_flags_for_this_machine()} {wanted}"
        steps = Message("causes.ship_python", command=command, packages=_installed_packages())
    elif file == "package.json":
        command = "npm install --prefix ." if is_listed else "npm install --prefix . PACKAGE"
        steps = Message("causes.ship_javascript", command=command)
    elif file == "go.mod":
        steps = Message("causes.ship_go")
    else:  # Cargo checks every file of a package, so none may be left out as clutter
        steps = Message("causes.ship_rust")
    return Message("causes.no_fetching", steps=steps)


def _pip_flags_for_this_machine() -> str:
    """The author's computer may be of another kind, and compiled packages must fit the arena's."""
    tags = [re.sub("[-.]", "_", sysconfig.get_platform())]
    library, version = platform.libc_ver()
    if library == "glibc":  # pip does not work out the older tags from the latest one
        has_2_28 = [int(part) for part in version.split(".")[:2]] >= [2, 28]
        kinds = ["manylinux_2_28", "manylinux2014"] if has_2_28 else ["manylinux2014"]
        tags = [f"{kind}_{platform.machine()}" for kind in kinds]
    platforms = " ".join(f"--platform {tag}" for tag in tags)
    return f"--only-binary=:all: --python-version {sysconfig.get_python_version()} {platforms}"


@cache
def _installed_packages() -> str:
    """Only the folders that a bot's Python searches count, which this process's PYTHONPATH is not among."""
    folders = {*site.getsitepackages(), str(metadata.distribution("grpcio").locate_file(""))}
    names = {package.name for package in metadata.distributions(path=list(folders))}
    return ", ".join(sorted(filter(None, names), key=str.lower))
