"""Templates, their words in each language, and the one-file replay."""

import json
import re
import tomllib
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from referee.games import GAMES
from referee.inputs.text import printable, printable_lines
from referee.inputs.values import fold
from referee.match.record import Record
from referee.report import figures
from referee.report.site.frames import replay_data

ASSETS = Path(__file__).with_name("assets")
VIEWER_SCRIPTS = ("common.js", *(f"{game}.js" for game in GAMES), "viewer.js")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@cache
def translations(language: str) -> dict[str, Any]:
    return tomllib.loads(
        Path(__file__).with_name("translations").joinpath(f"{language}.toml").read_text(encoding="utf-8")
    )


def translations_script(language: str) -> str:
    return f"const words = {json.dumps(translations(language))};\n"


def render(template: str, language: str, **values: Any) -> str:
    return _environment(language).get_template(template).render(values)


def slug(name: str) -> str:
    """A file name for a bot: its own name if that is safe on every system."""
    plain = re.sub("[^a-z0-9]+", "-", fold(name)).strip("-")[:40]
    if plain == name and not _RESERVED_ON_WINDOWS.fullmatch(name):
        return name
    return f"{plain or 'bot'}--{sha256(name.encode()).hexdigest()[:8]}"


def replay_page(record: Record, language: str) -> str:
    def asset(name: str) -> Markup:
        return Markup((ASSETS / name).read_text(encoding="utf-8"))

    scripts = [*map(asset, VIEWER_SCRIPTS)]
    return render(
        "replay.html",
        language,
        style=asset("style.css"),
        scripts=scripts,
        replay=replay_data(record, logs=True),
    )


@cache
def _environment(language: str) -> jinja2.Environment:
    def local(text: str) -> str:
        return (
            text.replace("-", "−")
            .replace(".", translations(language)["point"])
            .replace("%", translations(language)["percent"])
        )

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        language=language, words=translations(language), games=GAMES, viewer_scripts=VIEWER_SCRIPTS
    )
    environment.filters.update(
        text=printable,
        lines=printable_lines,
        slug=slug,
        share=figures.share,
        number=lambda value, form="g": local(format(value, form)),
        whole=lambda value: f"{value:,}".replace(",", translations(language)["thousands"]),
        with_margin=lambda *values: local(figures.with_margin(*values)),
    )
    return environment
