"""The rendering of the templates, and the scripts, styles and translations that a game's pages need."""

import json
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from referee.analysis.match_analysis import MatchAnalysis
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.excerpts import excerpt_lines
from referee.inputs.text import printable, printable_lines
from referee.inputs.values import fold
from referee.match.record import Record
from referee.report import figures
from referee.report.site.about import about_game
from referee.report.site.analysis import analysis_data
from referee.report.site.frames import replay_data
from referee.report.site.presenter import GAME_SCRIPT, presenter_of
from referee.report.site.words import label_of, translations
from referee.translations.message import translate
from referee.translations.numbers import local_number, plural_form

_FOLDER = Path(__file__).parent
VIEWER_SCRIPTS = (
    *("common.js", "canvas.js", "game.js", "stage.js", "timeline.js", "heading.js"),
    *("graph.js", "analysis.js", "bot_reports.js", "viewer.js"),
)
_LONG_WHOLE_PART = re.compile(r"(?<![\d.])\d{4,}")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


@cache
def page_assets(game: str, language: str) -> dict[str, str]:
    """The text of each file in a site's `assets` folder, by its name."""
    plugin = find_game(game)
    assets = {path.name: path.read_text(encoding="utf-8") for path in (_FOLDER / "assets").iterdir()}
    default_script = "".join(map(assets.pop, ("scene_shapes.js", "scene_canvas.js", "default_game.js")))
    assets["game.js"] = plugin.read_file(GAME_SCRIPT) or default_script
    assets["style.css"] += "".join(map(assets.pop, ("league.css", "models.css", "board.css", "scene.css")))
    assets["style.css"] += plugin.read_file("web/game.css") or ""
    assets["words.js"] = f"const words = {json.dumps(translations(game, language))};\n"
    return assets


def render(template: str, game: str, language: str, **values: Any) -> str:
    return _environment(game, language).get_template(template).render(values)


def slug(name: str) -> str:
    """A file name for a bot: its own name, if that is safe on every system."""
    plain = re.sub("[^a-z0-9]+", "-", fold(name)).strip("-")[:40]
    if plain == name and not _RESERVED_ON_WINDOWS.fullmatch(name):
        return name
    return f"{plain or 'bot'}--{sha256(name.encode()).hexdigest()[:8]}"


def replay_page(record: Record, language: str, analysis: MatchAnalysis | None = None) -> str:
    """A page that replays the match and needs no other file."""
    game = record.result.game
    assets = page_assets(game, language)
    return render(
        "replay.html",
        game,
        language,
        style=Markup(assets["style.css"]),
        scripts=[Markup(assets[name]) for name in VIEWER_SCRIPTS],
        replay=replay_data(record, language),
        analysis=analysis and analysis_data(analysis, record, language),
    )


@cache
def _environment(game: str, language: str) -> jinja2.Environment:
    words = translations(game, language)

    def local(number: str) -> str:
        return local_number(number, language)

    def figure(text: str) -> str:
        return local(_LONG_WHOLE_PART.sub(lambda digits: f"{int(digits[0]):,}", text))

    def counted(number: int, forms: Json, *values: object) -> str:
        """The number in a text that has a form for one and a form for any other number, as its {0}."""
        form: str = forms[plural_form(number, language)]
        return form.format(local(f"{number:,}"), *values)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        language=language,
        words=words,
        viewer_scripts=VIEWER_SCRIPTS,
        about_game=lambda rules: about_game(rules, language),
        setup_of=presenter_of(game, language).setup,
    )
    environment.filters.update(
        text=printable,
        lines=printable_lines,
        excerpt=lambda log, most_lines: "\n".join(excerpt_lines(printable_lines(log), most_lines)),
        message=lambda text: translate(text, language),
        zip_with=lambda first, second: list(zip(first, second, strict=True)),
        slug=slug,
        share=figures.share,
        number=lambda value, form="g": local(format(value, f",{form}")),
        whole=lambda value: local(f"{value:,}"),
        figure=figure,
        with_margin=lambda *values: figure(figures.with_margin(*values)),
        merit=lambda *values: figure(figures.merit_text(*values)),
        counted=counted,
        translated=lambda name, table: label_of(words, table, name),
    )
    return environment
