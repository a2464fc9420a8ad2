"""The writer of the site's pages and files."""

from pathlib import Path
from typing import Any

import orjson

from referee.game.registry import find_game
from referee.inputs.text import printable
from referee.match.record import Record
from referee.report.columns import has_bounds, has_guesses, merit_columns, usage_columns
from referee.report.figures import payoff_digits
from referee.report.files import SITE, replacing, write_text
from referee.report.match_index import MatchFault, MatchIndex
from referee.report.site.about import about_game
from referee.report.site.charts import Scale
from referee.report.site.cost_chart import cost_chart
from referee.report.site.heat_map import heat_map
from referee.report.site.league_chart import history_chart
from referee.report.site.rendering import page_assets, render, slug
from referee.report.site.replay_scripts import replay_scripts
from referee.report.site.rules_page import rules_html
from referee.report.site.worst_moves import AnalysedMatches, in_words
from referee.store.arena_state import ArenaState
from referee.store.league_history import load_commit_history, load_league_links
from referee.store.store import Store
from referee.store.tournament_state import LADDER
from referee.tournament.bot_totals import TIME_STEPS_MS
from referee.tournament.public_view import PUBLIC_VIEW_VERSION, public_fault, public_record, public_results
from referee.tournament.publication import Publication
from referee.tournament.results import Row
from referee.workers.helper_pool import HelperPool

MOST_REPLAY_BYTES = 60 << 20
_PUBLIC_MARK = f'<meta name="public-view" content="{PUBLIC_VIEW_VERSION}">'


def shows_only_public_view(site: Path) -> bool:
    """Whether the site was made from the present public view. Its first page tells, being written last."""
    index = site / "index.html"
    return index.is_file() and _PUBLIC_MARK.encode() in index.read_bytes()


class Site:
    """The static site of one results folder. Without `site.logs`, it is made from the public view."""

    def __init__(
        self, store: Store, publication: Publication, match_index: MatchIndex, analysed: AnalysedMatches
    ) -> None:
        self.store = store
        self.state = publication.state
        self._is_public = not self.state.site.logs
        self.results = public_results(publication.results) if self._is_public else publication.results
        self.match_index = match_index
        self._analysed = analysed
        self._rating_history = publication.rating_history
        self._folder = store.folder / SITE
        self._written: set[str] = set()
        self._replays: list[str] = []
        self._analyses: list[str] = []

    @property
    def live(self) -> bool:
        """Whether an arena serves it."""
        return self.state.schedule.format == LADDER

    @property
    def in_arena(self) -> bool:
        """Whether it is an arena's ladder or one of its finals."""
        return self.live or ArenaState(self.store).final_number is not None

    def write(self, helpers: HelperPool) -> None:
        """Write the site, in an order that keeps it usable meanwhile.

        Each page is written after the files that it loads, and files that are no longer needed are deleted
        last.
        """
        for name, text in page_assets(self.results.game, self.state.language).items():
            self._write(f"assets/{name}", text)
        self._replays = self._write_replays(helpers)
        self._write_match_list()
        for row in self.results.standings:
            self._write_bot(row)
        for name in ("matches", "match", *(("live",) if self.live else ())):
            self._page(f"{name}.html", f"{name}.html")
        rules = self.state.config.rules
        self._page("rules.html", "rules.html", text=rules_html(rules.name, self.state.language, rules))
        results = self.results
        bots = [row.bot for row in results.standings]
        self._page(
            "index.html",
            "index.html",
            scale=Scale.around(map(results.merit, results.standings), results.rank_by),
            columns=merit_columns(results),
            usage_columns=usage_columns(results),
            cost_chart=cost_chart(results),
            has_guesses=has_guesses(results),
            has_bounds=has_bounds(results),
            heat_map=heat_map(results),
            league_chart=history_chart(load_commit_history(self.store), bots, results.rank_by),
            league_links=load_league_links(self.store),
        )
        for path in [
            path
            for part in ("bots", "badges", "replays", "analysis")
            for path in self._folder.glob(f"{part}/*")
        ]:
            if f"{path.parent.name}/{path.name}" not in self._written:
                path.unlink()

    def _record(self, match_id: str) -> Record:
        record = self.store.find(match_id)
        return public_record(record) if self._is_public else record

    def _faults(self, bot: str) -> list[MatchFault]:
        faults = self.match_index.faults.get(bot, [])
        if self._is_public:
            return [MatchFault(match, public_fault(fault)) for match, fault in faults]
        return faults

    def _write_replays(self, helpers: HelperPool) -> list[str]:
        if self.live:  # the arena makes any replay when it is asked for
            return [orjson.loads(row)[0] for row in self.match_index.listed]
        room, written = MOST_REPLAY_BYTES, []
        analysed, store = self._analysed, self.store
        ids = self.match_index.replays(analysed.ids_of_worst_moves(), analysed.first_ids)
        calls = (
            (*row, analysed.of(store.result_of(*row)), self.state.language, self._is_public)
            for row in map(store.find_stored, ids)
        )
        for match_id, scripts in zip(ids, helpers.map(replay_scripts, calls, len(ids)), strict=True):
            if (room := room - sum(len(script.encode()) for script in scripts)) < 0:
                break
            if scripts.analysis:
                self._write(f"analysis/{match_id}.js", scripts.analysis)
                self._analyses.append(match_id)
            self._write(f"replays/{match_id}.js", scripts.replay)
            written.append(match_id)
        return written

    def _write_match_list(self) -> None:
        bots = {row.bot: [printable(row.bot), slug(row.bot)] for row in self.results.standings}
        about = {
            "game": self.results.game,
            "about": about_game(self.state.config.rules, self.state.language),
            "bots": list(bots.items()),
            "replays": self._replays,
            "analyses": self._analyses,
            "hasEvaluator": find_game(self.results.game).evaluator is not None,
            "latestFirst": self.live,
            "inArena": self.in_arena,
        }
        with replacing(self._folder / "assets" / "matches.js") as draft, draft.open("wb") as file:
            file.write(b"const tournament = " + orjson.dumps(about) + b";\nconst matchRows = [\n")
            file.writelines(row + b",\n" for row in self.match_index.listed)
            file.write(b"];\n")

    def _has_replay(self, match_id: str) -> bool:
        return self.live or f"replays/{match_id}.js" in self._written

    def _write_bot(self, row: Row) -> None:
        rank_by = self.results.rank_by
        history = [
            (time.isoformat(), merits.by_bot[row.bot])
            for time, merits in self._rating_history
            if merits.rank_by == rank_by and row.bot in merits.by_bot
        ]
        self._page(
            f"bots/{slug(row.bot)}.html",
            "bot.html",
            row=row,
            history=history,
            scale=Scale.around((merit for _, merit in history), rank_by),
            payoff_digits=payoff_digits(map(self.results.merit, self.results.standings)),
            faults_shown=self._faults(row.bot),
            has_replay=self._has_replay,
            analysed=self._analysed.counts[row.bot],
            has_mistakes=bool(self._analysed.worst[row.bot]),
            worst_moves=[
                in_words(mistake, self._record(mistake.match_id), self.state.language)
                for mistake in self._analysed.worst[row.bot]
                if self._has_replay(mistake.match_id)
            ],
            steps=TIME_STEPS_MS,
        )
        self._write(
            f"badges/{slug(row.bot)}.svg",
            render("badge.svg", self.results.game, self.state.language, row=row, results=self.results),
        )

    def _page(self, name: str, template: str, **values: Any) -> None:
        common = {
            "root": "../" * name.count("/"),
            "page": template.removesuffix(".html"),
            "results": self.results,
            "rules": self.state.config.rules,
            "public_mark": _PUBLIC_MARK if self._is_public else "",
            "live": self.live,
            "in_arena": self.in_arena,
            "has_evaluator": find_game(self.results.game).evaluator is not None,
            "listed": len(self.match_index.listed),
            "replays": len(self._replays),
        }
        self._write(name, render(template, self.results.game, self.state.language, **common | values))

    def _write(self, name: str, text: str) -> None:
        write_text(self._folder / name, text)
        self._written.add(name)
