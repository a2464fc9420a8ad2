"""Advice for a bot's author: the usual cause of each kind of fault."""

import platform
import re
import site
import sysconfig
from functools import cache
from importlib import metadata

from referee.match.faults import FaultCode, FaultReason, Violation
from referee.protocol.replies import Transport

_BY_CODE: dict[str, str] = {
    FaultCode.NOT_JSON: "A debug print on stdout, which is only for messages: print to stderr.",
    FaultCode.WRONG_ID: "A wrong id: copy it from the turn, and answer each turn once.",
    FaultCode.OUT_OF_TURN: "An answer to a message that is not a turn: answer only turns.",
    FaultCode.ANSWER_BEFORE_HELLO: 'The first message must be {"hello": {}}, sent once the bot is ready.',
    FaultCode.SECOND_HELLO: "A process says hello once, however many matches it plays.",
    FaultCode.ILLEGAL_MOVE: "Answer with one of the turn's moves, exactly as it is written.",
    FaultCode.LATE_ANSWER: "It thinks too long: keep within the turn's time_left_ms.",
}

# These are other programs' messages, so their text is all that there is to go by.
_BY_OUTPUT = {
    "Read-only file system": "The bot's folder is read-only: write under REFEREE_SCRATCH.",
    "\r": "CRLF line ends in a script: save it with LF.",
    "token is wrong": "The hello must carry the value of REFEREE_TOKEN.",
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
        return 'It speaks JSON lines: set transport = "stdio" in bot.toml.'
    if cause := cause_in_output(violation.stderr, may_fetch):
        return cause
    if violation.code in (FaultCode.NO_HELLO, FaultCode.NO_ANSWER):
        if transport == "stdio":
            return "An unflushed stdout: flush after every line. Or it is too slow."
        return "It is too slow, or stuck."
    if violation.reason in (FaultReason.CRASH, FaultReason.NO_START):
        return (
            "An error in the bot: see what it wrote."
            if violation.stderr
            else "It ended before its stream did."
        )
    return _BY_CODE.get(violation.code, "")


def cause_in_output(output: str, may_fetch: bool) -> str:
    for file, signs in _MISSING_PACKAGE.items():
        if signs.search(output):
            if may_fetch:
                return f'A missing package: list it in {file}, and set dependencies = "{file}".'
            return f"A missing package. {how_to_ship_packages(file, is_listed=False)}"
    text = output.replace("\r\n", "\n")
    return next((cause for sign, cause in _BY_OUTPUT.items() if sign in text), "")


def how_to_ship_packages(file: str, is_listed: bool) -> str:
    """Advice for an arena that fetches nothing. `is_listed` says whether `file` names the packages."""
    if file == "requirements.txt":
        wanted = f"-r {file}" if is_listed else "PACKAGE"
        command = f"python -m pip install --target vendor {_pip_flags_for_this_machine()} {wanted}"
        steps = (
            f"In the bot's folder, run `{command}`. End bot.toml with the lines `[env]` and "
            '`PYTHONPATH = "vendor"`, and send vendor with the bot. '
            f"The arena's Python already has: {_installed_packages()}."
        )
    elif file == "package.json":
        command = "npm install --prefix ." if is_listed else "npm install --prefix . PACKAGE"
        steps = (
            f"In the bot's folder, run `{command}`. Write the line `!node_modules/` in a file named "
            ".botignore, and send that file and node_modules with the bot."
        )
    elif file == "go.mod":
        steps = "In the bot's folder, run `go mod tidy` and `go mod vendor`, and send vendor with the bot."
    else:  # Cargo checks every file of a package, so none may be left out as clutter
        steps = (
            "In the bot's folder, run `cargo vendor`, and save the settings that it prints as "
            ".cargo/config.toml. Write the line `!vendor/**` in a file named .botignore, "
            "and send both files, Cargo.lock and vendor with the bot."
        )
    return f"This arena downloads no packages, so bot.toml must have no dependencies line. {steps}"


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
