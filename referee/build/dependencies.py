"""How a bot's dependencies are fetched, which is the only build step with network access."""

import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from referee.build.index_probes import CARGO_PROBE, GO_PROBE, NPM_PROBE, PIP_PROBE, Probe
from referee.inputs.secret_variables import inherited_environment

_NETWORK_PREFIXES = (
    "PIP_",
    "NPM_CONFIG_",
    "CARGO_HTTP_",
    "SSL_CERT_",
    "GOPROXY",
    "GOSUMDB",
    "GONOSUM",
    "GOPRIVATE",
)
_NETWORK_SUFFIXES = ("_PROXY", "_CA_BUNDLE", "_CA_CERTS")
_PATH_SUFFIXES = ("_CERT", "_CERTS", "_BUNDLE", "_FILE", "CAFILE", "CAINFO", "CERT_DIR", "_FIND_LINKS")
_NETWORK_FILES = (".config/pip/pip.conf", ".pip/pip.conf", ".npmrc", ".config/go/env")


@dataclass(frozen=True)
class Ecosystem:
    """How one package manager, such as pip or npm, fetches dependencies.

    In commands and variables, {env} stands for the folder that holds what was fetched.
    """

    fetch: tuple[str, ...]
    files: tuple[str, ...]
    """The files that determine what is fetched."""
    probe: Probe
    variables: Mapping[str, str] = field(default_factory=dict)
    offline: Mapping[str, str] = field(default_factory=dict)
    needed_to_run: bool = False
    prepare: Callable[[Path, Path], None] = lambda folder, env: None


def _prepare_npm(folder: Path, env: Path) -> None:
    for name in ECOSYSTEMS["package.json"].files:
        if (folder / name).is_file():
            shutil.copyfile(folder / name, env / name)


def _prepare_cargo(folder: Path, env: Path) -> None:
    """Copy the user's Cargo settings: they may name a registry mirror, which the offline build needs too."""
    settings = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo") / "config.toml"
    if settings.is_file():
        shutil.copyfile(settings, env / settings.name)


# None of these runs a package's own install scripts.
ECOSYSTEMS = {
    "requirements.txt": Ecosystem(
        (
            "{python}",
            "-m",
            "pip",
            "install",
            "--only-binary=:all:",
            "--target={env}",
            "-r",
            "requirements.txt",
        ),
        ("requirements.txt",),
        PIP_PROBE,
        offline={"PYTHONPATH": "{env}"},
        needed_to_run=True,
    ),
    "package.json": Ecosystem(
        ("npm", "install", "--prefix={env}", "--ignore-scripts", "--no-audit", "--no-fund"),
        ("package.json", "package-lock.json"),
        NPM_PROBE,
        needed_to_run=True,
        prepare=_prepare_npm,
    ),
    "Cargo.toml": Ecosystem(
        ("cargo", "fetch"),
        ("Cargo.toml", "Cargo.lock"),
        CARGO_PROBE,
        variables={"CARGO_HOME": "{env}"},
        offline={"CARGO_NET_OFFLINE": "true"},
        prepare=_prepare_cargo,
    ),
    "go.mod": Ecosystem(
        ("go", "mod", "download"),
        ("go.mod", "go.sum"),
        GO_PROBE,
        variables={"GOMODCACHE": "{env}", "GOFLAGS": "-modcacherw", "GOTOOLCHAIN": "local"},
        offline={"GOPROXY": "off"},
    ),
}


def with_env_path(variables: Mapping[str, str], env: Path) -> dict[str, str]:
    return {key: value.replace("{env}", str(env)) for key, value in variables.items()}


def network_settings(home: Path) -> tuple[dict[str, str], list[Path]]:
    """Copy the user's mirror and proxy settings into `home`.

    Returns the environment variables for the network, and the paths that those variables name.
    """
    for name in _NETWORK_FILES:
        if (Path.home() / name).is_file():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path.home() / name, home / name)
    variables = {
        key: value
        for key, value in inherited_environment().items()
        if key.upper().startswith(_NETWORK_PREFIXES) or key.upper().endswith(_NETWORK_SUFFIXES)
    }
    paths = [Path(value) for key, value in variables.items() if key.upper().endswith(_PATH_SUFFIXES)]
    # A sandbox has its own null device, which would stop working if the machine's were mounted over it.
    return variables, [path for path in paths if path.is_absolute() and path != Path(os.devnull)]
