"""Runs git in the current folder."""

import base64
import os
import subprocess

from referee.inputs.errors import InputError, MachineError

TOKEN_VARIABLE = "LEAGUE_TOKEN"
_AUTHOR = {"NAME": "League", "EMAIL": "league@example.invalid"}


def run_git(*words: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *words], input=stdin, capture_output=True, env=_variables())
    except FileNotFoundError:
        raise InputError("git is not installed, and this command needs it") from None


def git(*words: str, stdin: bytes = b"") -> bytes:
    """The command's output. Raises `MachineError` if it fails."""
    done = run_git(*words, stdin=stdin)
    if done.returncode:
        raise MachineError(f"git {words[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def git_line(*words: str, stdin: bytes = b"") -> str:
    return git(*words, stdin=stdin).decode().strip()


def current_commit() -> str | None:
    """None outside a git repository."""
    try:
        return git_line("rev-parse", "--verify", "HEAD")
    except (InputError, MachineError):
        return None


def _variables() -> dict[str, str]:
    """A token goes to git in its environment, so that it is in no file and on no command line."""
    variables = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    variables |= {
        f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in _AUTHOR.items()
    }
    if token := os.environ.get(TOKEN_VARIABLE):
        number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        variables |= {
            "GIT_CONFIG_COUNT": str(number + 1),
            f"GIT_CONFIG_KEY_{number}": "http.extraHeader",
            f"GIT_CONFIG_VALUE_{number}": f"Authorization: Basic {login}",
        }
    return variables
