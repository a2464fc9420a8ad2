"""One match between a person and bots."""

import asyncio
import secrets
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable, printable_lines
from referee.match.match import Match
from referee.match.record import Record
from referee.match.replay import rewound
from referee.play.adviser import FINISHES_DRAFTS, HINTS, Adviser
from referee.play.draft import Draft
from referee.play.lineups import PlannedMatch
from referee.play.seat_frames import SeatFrames
from referee.play.untimed_seat import UntimedSeat
from referee.report.site.about import goal_of
from referee.report.site.presenter import presenter_of
from referee.report.site.words import translations
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import MatchRunner
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.seats.seat import Seat
from referee.tournament.players import ExternalPlayer
from referee.tournament.single_match import SingleMatch
from referee.translations.message import message_of, translate


class StaleRequestError(Exception):
    """The error raised for a request that does not fit the match as it is now, as from a second tab."""


class HumanMatch:
    """The person's side of a match: what their page shows, and what it may ask for."""

    def __init__(self, lineup: PlannedMatch, language: str, records: Path) -> None:
        self.id = secrets.token_hex(8)
        self.lineup = lineup
        self.game = find_game(lineup.config.rules.name)
        self.record: Record | None = None
        self._language = language
        self._single = SingleMatch(lineup.config, secrets=(records,), ledger=lineup.ledger)
        self._presenter = presenter_of(self.game.name, language)
        self._problem = ""
        self._runner: MatchRunner | None = None
        self._frames: SeatFrames | None = None
        self._turn: Json | None = None
        self._turns_asked = 0
        """The id that the page gives a turn. Unlike the protocol's, it goes on rising after a take-back."""
        self._draft: Draft | None = None
        self._confirmed: deque[str] = deque()
        self._decisions: list[tuple[int, Sequence[str]]] = []
        """For each decision that can be taken back: the steps before it, and its moves if it was a draft."""
        self._next_draft: Sequence[str] = ()
        self._rewinds: asyncio.Queue[int] = asyncio.Queue()
        self._rewound = 0

    async def play(self, on_record: Callable[[Record, int], None]) -> None:
        """Play the match, and give `on_record` its record and the person's seat.

        If it cannot be played, the page is told why, and the error is raised again.
        """
        lineup, name = self.lineup, translations(self.game.name, self._language)["play"]["you"]
        players = list(lineup.opponents)
        players.insert(max(lineup.seat - 1, 0), ExternalPlayer(name, self._take_seat))
        try:
            async with self._single.runner(players, lineup.seed, bool(lineup.seat)) as (runner, seats):
                self._runner = runner
                while (record := await self._play_until_take_back(runner, seats)) is None:
                    pass
        except (InputError, MachineError) as error:
            self._problem = printable_lines(translate(message_of(error), self._language))
            raise
        on_record(record, self._seat_number)
        self.record = record

    def state(self, edition: str, frames_had: int) -> Json:
        """All that the page shows, without the frames that it has, unless those were taken back."""
        if self._runner is None:
            return {"id": self.id, "problem": self._problem, "turn": None, "result": None}
        match, rules = self._runner.match, self.lineup.config.rules
        if self._frames is None or self._frames.match is not match:
            self._frames = SeatFrames(match, self._seat_number, self._language)
        own_edition = f"{self.id}-{self._rewound}"
        first_frame = frames_had if edition == own_edition else 0
        faults = [self._frames.note_of(fault) for fault in match.faults]
        bots = [printable(bot.name) for bot in match.scheduled.bots]
        return {
            "id": self.id,
            "problem": self._problem,
            "game": rules.name,
            "seat": self._seat_number,
            "bots": bots,
            "edition": own_edition,
            "firstFrame": first_frame,
            "frames": self._frames.frames()[first_frame:],
            **(
                {}
                if first_frame
                else {"setup": self._presenter.setup(rules), "goal": goal_of(rules, self._language)}
            ),
            "turn": self._turn and self._describe_turn(self._turn),
            "hasAnalysis": bool(self.game.evaluator),
            "hasResigned": any(own.seat == self._seat_number for own in match.resignations),
            "mayTakeBack": self._may_take_back,
            "faults": faults,
            "result": self.record and self.record.result.to_json() | {"bots": bots, "faults": faults},
        }

    def answer(self, turn_id: int, move: str | None) -> None:
        """Play a move. With none, a bot finishes the draft, which is then confirmed."""
        turn = self._check_turn(turn_id)
        if move is None:
            self.finish_draft(turn_id)
            self.confirm_draft(self._turns_asked)
        elif move in turn["moves"]:
            self._decisions.append((len(self._match.history), ()))
            self._send(move)
        else:
            raise StaleRequestError

    def resign(self, turn_id: int) -> None:
        turn = self._check_turn(turn_id)
        self._turn = self._draft = None
        self._seat.resign(turn["id"])

    def change_draft(self, turn_id: int, add: str | None, remove: str | None) -> None:
        draft = self._check_draft(turn_id)
        self._draft = draft.without(remove) if remove else draft
        if add:
            self._draft.add(add)
        self._turns_asked += 1

    def finish_draft(self, turn_id: int) -> None:
        draft = self._check_draft(turn_id)
        adviser = Adviser(self.game, FINISHES_DRAFTS, draft.copy, self._seat_number)
        while not draft.is_complete:
            draft.add(adviser.choose())
        self._turns_asked += 1

    def confirm_draft(self, turn_id: int) -> None:
        if not (draft := self._check_draft(turn_id)).is_complete:
            raise StaleRequestError
        self._decisions.append((len(self._match.history), draft.moves))
        self._confirmed.extend(draft.moves)
        self._send(self._confirmed.popleft())

    async def hint(self, turn_id: int) -> str:
        self._check_turn(turn_id)
        match, seat = self._match, self._seat_number
        steps = len(match.history)  # the bot thinks on a copy, since the person may move meanwhile
        return await asyncio.to_thread(
            lambda: Adviser(self.game, HINTS, rewound(match, steps), seat).choose()
        )

    def take_back(self, turn_id: int) -> None:
        """Go back to the person's last decision. The dice stay as they were."""
        self._check_turn(turn_id)
        if not self._may_take_back:
            raise StaleRequestError
        steps, self._next_draft = self._decisions.pop()
        self._turn = self._draft = None
        self._rewinds.put_nowait(steps)

    @property
    def _match(self) -> Match:
        assert self._runner is not None
        return self._runner.match

    @property
    def _may_take_back(self) -> bool:
        """The bots are started again for it, so none of them may be one that someone else starts."""
        is_against_bots = not any(isinstance(player, ExternalPlayer) for player in self.lineup.opponents)
        return is_against_bots and bool(self._turn and self._decisions)

    async def _play_until_take_back(self, runner: MatchRunner, seats: Sequence[Seat]) -> Record | None:
        playing, rewind = (
            asyncio.create_task(runner.play(last=True)),
            asyncio.create_task(self._rewinds.get()),
        )
        try:
            await asyncio.wait([playing, rewind], return_when=asyncio.FIRST_COMPLETED)
            if playing.done():
                return playing.result()
        finally:
            playing.cancel()
            rewind.cancel()
            await asyncio.wait([playing, rewind])
        runner.rewind(rewind.result())
        self._rewound += 1
        await asyncio.gather(*(seat.stop(0) for seat in seats))
        return None

    def _take_seat(self, runtime: BotRuntime, number: int, listener: object) -> Seat:
        self._seat, self._seat_number = UntimedSeat(runtime.stopwatch, self._receive), number
        return self._seat

    def _receive(self, seat: InProcessSeat, message: Json) -> None:
        if not (turn := message.get("turn")):
            return
        self._turn, view = turn, turn["view"][self.game.encoder.arm]
        self._turns_asked += 1
        if self._confirmed:
            self._send(self._confirmed.popleft())
        elif self.game.is_formality(view, self.lineup.config.rules):
            self._send(turn["moves"][0])
        elif self.game.phase(view) == self.game.draft_phase:
            self._draft = Draft(self.game, self._match, self._seat_number, self._next_draft)

    def _send(self, move: str) -> None:
        assert self._turn is not None
        turn_id, self._turn, self._draft = self._turn["id"], None, None
        self._seat.answer(turn_id, move)

    def _check_turn(self, turn_id: int) -> Json:
        if self._turn is None or turn_id != self._turns_asked:
            raise StaleRequestError
        return self._turn

    def _check_draft(self, turn_id: int) -> Draft:
        self._check_turn(turn_id)
        if self._draft is None:
            raise StaleRequestError
        return self._draft

    def _describe_turn(self, turn: Json) -> Json:
        draft, presenter = self._draft, self._presenter
        view = draft.view if draft else turn["view"][self.game.encoder.arm]
        moves = draft.legal_moves if draft else turn["moves"]

        def shown(listed: Sequence[str]) -> list[Json]:
            return [presenter.move(move, view) | {"move": move} for move in listed]

        return {
            "id": self._turns_asked,
            "moves": moves,
            "choices": shown(moves),
            "view": presenter.view(view),
            "explanation": presenter.explain_turn(view),
            "hasHint": HINTS in self.game.bots and not draft,
            "draft": draft
            and {"made": shown(draft.moves), "isComplete": draft.is_complete, "events": draft.events},
        }
