"""`referee analyse`: finds the matches that a user names, and has them analysed."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from referee.analysis.cache import CACHE
from referee.analysis.decisions import Position, accepted_moves, position_of
from referee.analysis.folder import DECISIONS, ROLLS, open_analysis
from referee.analysis.match_analysis import MatchAnalysis, analyse_match
from referee.analysis.summary import Mistake, Summary
from referee.authoring.debug_commands import DebugFlags
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.errors import InputError, located
from referee.inputs.values import one_of
from referee.match.record import Record, Result
from referee.store.opening import open_store
from referee.store.record_lookup import load_record
from referee.store.tournament_state import TournamentState
from referee.tournament.position_files import position_line, start_before
from referee.workers.helper_pool import HelperPool

_LONGEST_SILENCE_S = 3


class WorstMove(NamedTuple):
    """A mistake, with its position and the command that shows it in its match."""

    mistake: Mistake
    position: Position
    command: str
    debug_command: str
    """The command that stops the bot there in a debugger."""
    test: Json
    """The position with its accepted moves, as a line for `referee check --positions`."""

    def to_json(self) -> Json:
        found = {"id": self.mistake.match_id, "bot": self.mistake.bot} | self.mistake.decision.to_json()
        return (
            found | self.position._asdict() | {"command": self.command, "debug_command": self.debug_command}
        )


@dataclass(frozen=True)
class Findings:
    """All that was found in a match or a folder."""

    summary: Summary
    bot: str | None
    """The bot that was asked about, as the matches spell it."""
    worst: list[WorstMove]
    matches: list[MatchAnalysis]

    def to_json(self) -> Json:
        rules = self.summary.rules
        return {
            "version": 1,
            "game": rules.name,
            "evaluator_version": find_game(rules.name).load_evaluator().version,
            "matches": [analysis.to_json() for analysis in self.matches],
            "bots": {bot: own.to_json() for bot, own in sorted(self.summary.bots.items())},
            "worst": [move.to_json() for move in self.worst],
        }


def analyse_record(path: Path, match_id: str | None, bot: str | None, most_mistakes: int) -> Findings:
    record = load_record(path, match_id)
    bot = _known_bot(bot, record.result.bots)
    if path.is_dir():
        with open_store(path) as store, open_analysis(store) as folder_analysis:
            analysis = folder_analysis.request(record.result)
    else:
        analysis = analyse_match(record)
    summary = Summary(record.scheduled.config.rules, bot, most_mistakes)
    summary.add(analysis)
    debug_flags = DebugFlags()
    worst = [_located(mistake, record, path, debug_flags) for mistake in summary.worst]
    return Findings(summary, bot, worst, [analysis])


def analyse_folder(
    folder: Path,
    bot: str | None,
    most_mistakes: int,
    jobs: int | None,
    on_progress: Callable[[int, int], None],
    keep_matches: bool,
) -> Findings:
    """Without `keep_matches`, the findings leave out each match's own analysis, which saves memory."""
    with open_store(folder) as store, store.snapshot(), open_analysis(store) as analysis:
        state = TournamentState.load(store)
        bot = _known_bot(bot, [entered.name for entered in state.bots])

        def results() -> Iterator[Result]:
            return (result for result in store.results() if bot is None or bot in result.bots)

        if not any(results()):
            raise InputError(f"{folder}: no match has been played" + (f" by {bot}" if bot else ""))
        with HelperPool(jobs) as helpers:
            analysis.judge(results(), [ROLLS, DECISIONS], on_progress, helpers)
        summary, matches = Summary(state.config.rules, bot, most_mistakes), []
        for match in map(analysis.of, results()):
            summary.add(match)
            if keep_matches:
                matches.append(match)
        debug_flags = DebugFlags()
        worst = [
            _located(mistake, store.find(mistake.match_id), folder, debug_flags) for mistake in summary.worst
        ]
    return Findings(summary, bot, worst, matches)


def analysis_for_replay(path: Path, record: Record, notify: Callable[[str], None]) -> MatchAnalysis | None:
    """None if the game has no evaluator. If `path` is a results folder, an analysis that it keeps is used."""
    game, result = find_game(record.result.game), record.result
    if not game.evaluator:
        return None
    if (path / CACHE).is_file():
        with open_store(path) as store, open_analysis(store) as analysis:
            if kept := analysis.find(result):
                return kept
    if (seconds := result.decisions * game.load_evaluator().usual_decision_ms / 1000) > _LONGEST_SILENCE_S:
        notify(f"Analysing the match, which takes about {seconds:.0f} seconds")
    return analyse_match(record)


def _known_bot(given: str | None, bots: Sequence[str]) -> str | None:
    if given is None or given in bots:
        return given
    with located("--bot: "):
        return one_of(given, list(dict.fromkeys(bots)))


def _located(mistake: Mistake, record: Record, path: Path, debug_flags: DebugFlags) -> WorstMove:
    match = [str(path), mistake.match_id] if path.is_dir() else [str(path)]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = join(["referee", "replay", *match, "--step", str(mistake.decision.step)])
    flags = debug_flags.for_move(record, mistake.decision.seat, mistake.decision.step)
    position = position_of(record, mistake.decision)
    step, accepted = accepted_moves(record, mistake.decision, len(position.played))
    test = {"name": f"match {mistake.match_id}, step {step}", "accepted": accepted}
    test |= position_line(record.scheduled.config.rules, start_before(record, step))
    return WorstMove(mistake, position, command, join(["referee", "rerun", *match, *flags]), test)
