"""A game's rules page as HTML that needs no other file."""

import base64
import re
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from referee.game.contract import Rules
from referee.game.plugin import Game
from referee.game.registry import find_game

_LINK_TO_TRANSLATION = re.compile(r"^\[[^]]*\]\(rules\.\w+\.md\)$", re.MULTILINE)


@lru_cache(maxsize=16)
def rules_html(game: str, language: str, rules: Rules | None = None) -> Markup:
    """`rules` are those in force. Without them, the page is for the game's defaults."""
    plugin = find_game(game)
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(_LINK_TO_TRANSLATION.sub("", plugin.rules_page(language, rules)))
    _label_cells(tokens)
    for token in tokens:
        if token.type in ("table_open", "fence"):
            token.attrSet("tabindex", "0")  # so that a keyboard can scroll it
        if token.children:
            token.children = _without_other_files(token.children, plugin)
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))


def _label_cells(tokens: list[Token]) -> None:
    """Give each cell its column's heading, which a narrow screen shows beside it."""
    headings: list[str] = []
    column = 0
    for token, content in pairwise(tokens):
        match token.type:
            case "table_open":
                headings = []
            case "tr_open":
                column = 0
            case "th_open":
                headings.append("".join(part.content for part in content.children or ()))
            case "td_open":
                token.attrSet("data-heading", headings[column])
                column += 1


def _without_other_files(tokens: list[Token], game: Game) -> list[Token]:
    """Pictures are put in the page itself, and links become plain text."""
    kept = []
    for token in tokens:
        if token.type == "image":
            name = str(token.attrGet("src"))
            if not (picture := name.endswith(".svg") and game.read_file(f"pages/{name}")):
                continue
            token.attrSet("src", "data:image/svg+xml;base64," + base64.b64encode(picture.encode()).decode())
        if token.type not in ("link_open", "link_close"):
            kept.append(token)
    return kept
