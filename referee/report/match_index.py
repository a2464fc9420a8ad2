"""The index of matches that the reports use. It is built in one pass, and its size is bounded."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

import orjson

from referee.match.faults import Fault
from referee.match.record import Result
from referee.tournament.public_view import public_match

MOST_LISTED = 10_000
MOST_LISTED_ON_LADDER = 2_000
MOST_FAULTS = 20


class MatchFault(NamedTuple):
    """A fault, with the id of the match that it happened in."""

    match: str
    fault: Fault


class MatchIndex:
    """A summary of a tournament's matches: which to list and replay, and each bot's first faults."""

    def __init__(self, scheduled: int, replays: int, requested: Iterable[str] = ()) -> None:
        """The `requested` matches are listed whatever the limit, and come first for a replay."""
        self.listed: list[bytes] = []
        """The rows of the match list, as JSON. Above `MOST_LISTED` matches, they are an even sample."""
        self.faults: defaultdict[str, list[MatchFault]] = defaultdict(list)
        self._scheduled = max(scheduled, 1)
        self._replays = replays
        self._was_found = dict.fromkeys(requested, False)
        self._seen = self._sampled = 0
        self._first_matches: dict[object, str] = {}
        self._sample: list[str] = []

    def add(self, result: Result) -> None:
        self._seen += 1
        must_list = self.add_faults(result)
        if result.id in self._was_found:
            must_list = self._was_found[result.id] = True
        for bot in result.bots:
            must_list |= self._first_matches.setdefault(bot, result.id) == result.id
        if self._sampled * self._scheduled < self._seen * MOST_LISTED:
            self._sampled += 1
            if len(self._sample) * self._scheduled < self._seen * self._replays:
                self._sample.append(result.id)
        elif not must_list:
            return
        self.listed.append(_row(result))

    def add_faults(self, result: Result) -> bool:
        """Returns whether any of the match's faults is among its bot's first."""
        is_shown = False
        for fault in result.faults:
            bot = result.bots[fault.seat - 1]
            if len(self.faults[bot]) < MOST_FAULTS:
                self.faults[bot].append(MatchFault(result.id, fault))
                self._first_matches.setdefault((bot, fault.reason), result.id)
                is_shown = True
        return is_shown

    def list_only(self, results: Iterable[Result]) -> None:
        self.listed = list(map(_row, results))

    def replays(self, worst_moves: Iterable[str] = (), analysed: Iterable[str] = ()) -> list[str]:
        """The ids of the matches that get a replay, the most important first.

        Those are the requested matches, each bot's first match and its first fault of each kind, then the
        matches of the worst moves, the other faults that are shown, and the analysed matches. An even sample
        follows.
        """
        spread = sorted(self._sample)  # ids are random, so any first part of this is spread evenly too
        faults = [shown.match for turn in zip_longest(*self.faults.values()) for shown in turn if shown]
        requested = [match_id for match_id, was_found in self._was_found.items() if was_found]
        wanted = [*requested, *self._first_matches.values(), *worst_moves, *faults, *analysed, *spread]
        return list(dict.fromkeys(wanted))[: self._replays]


def _row(match: Result) -> bytes:
    result = public_match(match)
    faults = [(fault.seat, fault.reason, fault.replay_step) for fault in result.faults]
    outcome = (result.ranks, result.details, faults, result.forfeits, result.ending)
    row = orjson.dumps((result.id, result.deal, result.bots, *outcome))
    return bytes(memoryview(row))  # a copy, without the spare room of the writer's buffer
