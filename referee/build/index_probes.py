"""Probes, which tell an outage of a package index from a bot's wrong dependency.

What a failed fetch printed proves nothing: the bot's files may name a dead address, and the package manager
repeats their text. So the referee writes a dependency file of its own, with only the names and versions of
the bot's packages, and fetches that. It reaches only the user's index, so its output can be believed.
"""

import json
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.inputs.config_files import parse_toml
from referee.inputs.errors import InputError
from referee.inputs.json_files import parse_json
from referee.inputs.secret_variables import inherited_environment
from referee.inputs.text_files import read_text

_NAME = re.compile(r"(@\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_VERSIONS = re.compile(r"[\w.*^~<>=|+, -]*", re.ASCII)
_REQUIREMENT = re.compile(
    r"\w[\w.-]*+ *+(\[[\w., -]*+\])? *+([<>=!~][\w.*<>=!~+, ]*+)?(;[\w.<>=!~()'\" ]*+)?", re.ASCII
)
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*+([\w./ -]+)")
_MODULE = r"\w[\w.~/-]*+ v[\w.+-]++"
_CARGO_TABLES = ("dependencies", "build-dependencies", "dev-dependencies")
_BUSY = r"(5\d\d|408|429)"
"""The HTTP statuses by which a server asks to be tried later."""


@dataclass(frozen=True)
class Probe:
    """How to probe the index of one package manager."""

    files: Callable[[Path], Mapping[str, str]]
    """Given a bot's folder, the texts of the probe's files. There are none if the bot needs no index."""
    signs: tuple[str, ...]
    """Patterns for the start of a line of output that shows an outage."""
    flags: tuple[str, ...] = ()
    variables: Callable[[], Mapping[str, str]] = dict

    def outage_in(self, output: str) -> str | None:
        """The first line that shows an outage, if any does."""
        lines = (line.strip() for line in output.splitlines())
        return next((line for line in lines if any(re.match(sign, line) for sign in self.signs)), None)


def _pip_files(folder: Path) -> dict[str, str]:
    requirements, paths = [], [(folder / "requirements.txt").resolve()]
    for path in paths:  # the list grows by each file that one includes
        for line in _text(path, folder).splitlines():
            bare = line.partition("#")[0].partition("--hash")[0].strip(" \t\\")
            if _REQUIREMENT.fullmatch(bare):
                requirements.append(bare)
            elif include := _INCLUDE.fullmatch(bare):
                included = (path.parent / include[1]).resolve()
                if included not in paths:
                    paths.append(included)
    return {"requirements.txt": "\n".join(requirements)} if requirements else {}


def _npm_files(folder: Path) -> dict[str, str]:
    manifest = _parsed(parse_json, _text(folder / "package.json", folder))
    packages = {
        name: versions
        for key in ("peerDependencies", "devDependencies", "dependencies")
        for name, versions in _table(manifest, key).items()
        if _is_plain(name, versions)
    }
    return {"package.json": json.dumps({"dependencies": packages})} if packages else {}


def _cargo_files(folder: Path) -> dict[str, str]:
    crates = {}
    for path in sorted(folder.rglob("Cargo.toml")):
        for name, wanted in _crates_in(_parsed(parse_toml, _text(path, folder))):
            package, versions = wanted.get("package", name), wanted.get("version")
            if _is_plain(package, versions) and not wanted.keys() & {"git", "path", "registry"}:
                crates[package] = versions
    head = '[package]\nname = "referee-probe"\nversion = "0.0.0"\n[lib]\npath = "lib.rs"\n[dependencies]\n'
    lines = "".join(f'"{name}" = "{versions}"\n' for name, versions in crates.items())
    return {"Cargo.toml": head + lines, "lib.rs": ""} if crates else {}


def _crates_in(manifest: object) -> Iterator[tuple[str, dict[str, Any]]]:
    for section in (manifest, _table(manifest, "workspace"), *_table(manifest, "target").values()):
        for key in _CARGO_TABLES:
            for name, wanted in _table(section, key).items():
                yield name, wanted if isinstance(wanted, dict) else {"version": wanted}


def _go_files(folder: Path) -> dict[str, str]:
    modules, replaced = [], set()
    for line in _text(folder / "go.mod", folder).splitlines():
        words = [word for word in line.partition("//")[0].split() if word not in ("require", "replace")]
        if "=>" in words:
            replaced.add(words[0])
            if re.fullmatch(_MODULE, replacement := " ".join(words[words.index("=>") + 1 :]), re.ASCII):
                modules.append(replacement)
        elif re.fullmatch(_MODULE, " ".join(words), re.ASCII) and "." in words[0]:
            modules.append(" ".join(words))
    lines = "".join(f"require {module}\n" for module in modules if module.split()[0] not in replaced)
    sums = re.findall(rf"(?am)^{_MODULE}(?:/go\.mod)? h1:[\w+/=]+", _text(folder / "go.sum", folder))
    return {"go.mod": f"module probe\ngo 1.17\n{lines}", "go.sum": "\n".join([*sums, ""])} if lines else {}


def _go_proxies_only() -> dict[str, str]:
    """A module's name is an address, which Go tries by itself unless `direct` is taken out of GOPROXY."""
    environment = {**inherited_environment(), "GOTOOLCHAIN": "local"}
    setting = subprocess.run(["go", "env", "GOPROXY"], capture_output=True, text=True, env=environment).stdout
    proxies = [proxy for proxy in re.split("[,|]", setting.strip()) if proxy != "direct"]
    return {"GOPROXY": ",".join(proxies) or "off"}


def _is_plain(name: object, versions: object) -> bool:
    if not (isinstance(name, str) and isinstance(versions, str)):
        return False
    return bool(_NAME.fullmatch(name) and _VERSIONS.fullmatch(versions))


def _text(path: Path, folder: Path) -> str:
    """The text of one of the bot's own files. It is empty if there is no such file, or if it is no text."""
    with suppress(InputError, OSError):
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            return read_text(path)
    return ""


def _parsed(parse: Callable[[str], object], text: str) -> object:
    with suppress(InputError):
        return parse(text)
    return None


def _table(data: object, key: str) -> dict[str, Any]:
    found = data.get(key) if isinstance(data, dict) else None
    return found if isinstance(found, dict) else {}


PIP_PROBE = Probe(
    _pip_files,
    signs=(
        r"Could not fetch URL \S+ (?!40[0-6] |410 )",
        rf"ERROR: HTTP error {_BUSY} ",
        r"ERROR: Could not install packages due to an OSError: .*(Connection|Max retries)",
        r"pip\._vendor\.(urllib3|requests)\.exceptions\.",
        # A download was cut short.
        r"ERROR: THESE PACKAGES DO NOT MATCH THE HASHES",
        r"ERROR: Wheel '\S+' located at .* is invalid",
        r"error: incomplete-download",
    ),
    flags=("-vv",),  # otherwise pip says of an index that is down only "No matching distribution"
)
NPM_PROBE = Probe(
    _npm_files,
    signs=(
        rf"npm (error|ERR!) code (E{_BUSY}|ECONN|ENETUNREACH|EHOSTUNREACH|EPIPE|ENOTFOUND|EAI_|FETCH_ERROR)",
        r"npm (error|ERR!) code (\w*TIMED?OUT|\w*CERT|EINTEGRITY|EBADSIZE|Z_BUF_ERROR)",
        r"npm (error|ERR!) network ",
    ),
    flags=("--allow-git=none", "--allow-remote=none"),  # a package may name an address in its turn
)
CARGO_PROBE = Probe(
    _cargo_files,
    signs=(
        r"warning: spurious network error",
        rf"failed to get successful HTTP response from .* got {_BUSY}",
        r"\[\d+\] [A-Z]",  # an error of curl
        r"failed to verify the checksum of ",
    ),
)
GO_PROBE = Probe(
    _go_files,
    signs=(rf"(go: )?(verifying )?\S+@\S+ (verifying \S+ \S+@\S+ )?(reading \S+ {_BUSY} |Get \"|read \")",),
    variables=_go_proxies_only,
)
