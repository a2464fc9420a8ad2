"""Writes the site."""

from dataclasses import dataclass
from typing import Any

import orjson

from referee.report.document import Results, Row
from referee.report.files import replacing, write_text
from referee.report.site.charts import Scale
from referee.report.site.frames import replay_script
from referee.report.site.rendering import ASSETS, render, slug, words_script
from referee.report.survey import TIME_STEPS_MS, Survey
from referee.report.text import printable
from referee.tournament.contest import LADDER, Contest
from referee.tournament.store import Store

SITE = "site"
FINAL = "final"
MOST_REPLAY_BYTES = 60 << 20
_MOST_IN_HEAT_MAP = 24
_MOST_RUNS = 30


@dataclass
class Site:
    store: Store
    contest: Contest
    results: Results
    survey: Survey

    @property
    def live(self) -> bool:
        """Whether an arena serves it."""
        return self.contest.plan.format == LADDER

    def write(self) -> None:
        """The pages come after what they load, and what no page needs any more goes last."""
        self._folder = self.store.folder / SITE
        self._written: set[str] = set()
        for path in ASSETS.iterdir():
            self._write(f"assets/{path.name}", path.read_text(encoding="utf-8"))
        self._write("assets/words.js", words_script(self.contest.language))
        self._replays = self._write_replays()
        self._write_match_list()
        runs = self.store.runs(_MOST_RUNS)
        for row in self.results.standings:
            self._write_bot(row, runs)
        for name in ("matches", "match", *(("live", "submit") if self.live else ())):
            self._page(f"{name}.html", f"{name}.html")
        scale = Scale.around((row.rating, row.interval) for row in self.results.standings)
        self._page("index.html", "index.html", scale=scale, mapped=self.results.standings[:_MOST_IN_HEAT_MAP])
        for path in [
            path for part in ("bots", "badges", "replays") for path in self._folder.glob(f"{part}/*")
        ]:
            if f"{path.parent.name}/{path.name}" not in self._written:
                path.unlink()

    def _write_replays(self) -> list[str]:
        if self.live:  # the arena makes any replay when it is asked for
            return [orjson.loads(row)[0] for row in self.survey.listed]
        room, written = MOST_REPLAY_BYTES, []
        for match_id in self.survey.replays():
            script = replay_script(self.store.find(match_id), self.contest.site.logs)
            if (room := room - len(script.encode())) < 0:
                break
            self._write(f"replays/{match_id}.js", script)
            written.append(match_id)
        return written

    def _write_match_list(self) -> None:
        bots = {row.bot: [printable(row.bot), slug(row.bot)] for row in self.results.standings}
        about = {
            "game": self.results.game,
            "bots": list(bots.items()),
            "replays": self._replays,
            "latestFirst": self.live,
        }
        with replacing(self._folder / "assets" / "matches.js") as draft, draft.open("wb") as file:
            file.write(b"const tournament = " + orjson.dumps(about) + b";\nconst matchRows = [\n")
            file.writelines(row + b",\n" for row in self.survey.listed)
            file.write(b"];\n")

    def _write_bot(self, row: Row, runs: list[tuple[str, dict[str, Any]]]) -> None:
        history: list[tuple[Any, ...]] = [
            (time, *ratings[row.bot]) for time, ratings in runs if row.bot in ratings
        ]
        longest = self.survey.longest[row.bot]
        self._page(
            f"bots/{slug(row.bot)}.html",
            "bot.html",
            row=row,
            history=history,
            scale=Scale.around((rating, interval) for _, rating, interval in history),
            incidents=self.survey.incidents.get(row.bot, []),
            steps=TIME_STEPS_MS,
            longest=[longest[index] for index in range(len(TIME_STEPS_MS) + 1)],
        )
        self._write(f"badges/{slug(row.bot)}.svg", render("badge.svg", self.contest.language, row=row))

    def _page(self, name: str, template: str, **values: Any) -> None:
        common = {
            "root": "../" * name.count("/"),
            "page": template.removesuffix(".html"),
            "results": self.results,
            "logs": self.contest.site.logs,
            "live": self.live,
            "has_final": self.live and (self.store.folder / FINAL / SITE / "index.html").exists(),
            "listed": len(self.survey.listed),
            "replays": len(self._replays),
        }
        self._write(name, render(template, self.contest.language, **common | values))

    def _write(self, name: str, text: str) -> None:
        write_text(self._folder / name, text)
        self._written.add(name)
