"""`referee games --test`: the tests that every game must pass, made on matches of random moves."""

import copy
import json
import math
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice, product
from random import Random

import orjson
from google.protobuf.json_format import MessageToDict

from referee.authoring.check_steps import CheckStep
from referee.game.contract import OMNISCIENT, SPECTATOR, Json, Observation, Outcome, Rules, State
from referee.game.ranking import rank
from referee.game.registry import find_game
from referee.game.simultaneous import SimultaneousState
from referee.game.steps import play_step
from referee.game.text import Narrator
from referee.inputs.values import quote
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.record import Record
from referee.match.record_file import read_record, write_record
from referee.match.replay import MismatchError, states
from referee.match.scheduled import BotId, ScheduledMatch
from referee.protocol.lines import write_line
from referee.protocol.messages import SeatMessages
from referee.report.site.presenter import presenter_of
from referee.store.stored_match import pack, unpack
from referee.translations.catalogue import LANGUAGES
from referee.v1.referee_pb2 import PlayResponse

_MATCHES = 3
_POSITIONS_A_MATCH = 12
"""How many positions of a match the slower tests look at."""
_MOST_PAYOFF_MATCHES = 100
_ENOUGH_STEPS = 500
"""The payoffs of a short game are checked in many matches, until they add up to this many steps."""
_ROUNDING = 1e-6


class ConformanceError(Exception):
    """The game breaks its contract."""


def matches_end_with_ranks(rules: Rules) -> None:
    for seed in range(_MATCHES):
        match = _new_match(rules, seed)
        for seat in _random_decisions(match):
            _require(seat in match.seats, f"seat {seat} is to move, and the match has {rules.seats} seats")
            _require(all(isinstance(move, str) and move for move in match.moves), "a move is not text")
            _require(
                len(set(match.moves)) == len(match.moves), f"a move is listed twice: {quote(match.moves)}"
            )
            _require(len(match.moves) > 1, f"seat {seat} is to move, and has no move")
        ranks = list(match.record().result.ranks)
        _require(len(ranks) == rules.seats, f"the ranks {ranks} are not one for each seat")
        _require(
            ranks == rank([-own for own in ranks]), f"the ranks {ranks} do not count from 1, as in 1, 1, 3"
        )
        _require(
            len(set(zip(rules.sides, ranks, strict=True))) == max(rules.sides), "allies rank differently"
        )


def payoffs_are_as_declared(rules: Rules) -> None:
    declared = rules.payoffs
    _require(
        rules.rank_by in ("wins", "payoff"), f'`rank_by` is {quote(rules.rank_by)}, not "wins" or "payoff"'
    )
    if declared is None:
        _require(rules.rank_by == "wins", 'a game with `rank_by = "payoff"` must declare its `payoffs`')
        return
    lowest, highest = declared.lowest, declared.highest
    span = f"from {lowest:g} to {highest:g}"
    _require(-math.inf < lowest < highest < math.inf, f"`payoffs` must be a finite range, not {span}")
    kinds = ("general-sum", "constant-sum", "cooperative")
    _require(declared.kind in kinds, f"`kind` is {quote(declared.kind)}, not one of {', '.join(kinds)}")
    margin, sums = _ROUNDING * (highest - lowest), []
    for outcome in _outcomes(rules):
        payoffs = list(outcome.payoffs or ())
        _require(len(payoffs) == rules.seats, f"the outcome's payoffs {payoffs} are not one for each seat")
        is_within = all(lowest - margin <= own <= highest + margin for own in payoffs)
        _require(is_within, f"the payoffs {payoffs} are not all {span}")
        if declared.kind == "cooperative":
            _require(len(set(payoffs)) == 1, f"the game is cooperative, and its payoffs {payoffs} differ")
        if declared.kind == "constant-sum":
            sums.append(sum(payoffs))
            _require(
                abs(sums[-1] - sums[0]) <= margin,
                f"the game is constant-sum, and its payoffs add up to both {sums[0]:g} and {sums[-1]:g}",
            )


def a_match_depends_only_on_its_seed_and_answers(rules: Rules) -> None:
    first, again = (_played_out(_new_match(rules, 1)) for _ in range(2))
    _require((first.result, first.history) == (again.result, again.history), "the same match went two ways")


def a_record_replays_from_its_file_and_from_the_store(rules: Rules) -> None:
    record = _played_out(_new_match(rules, 2))
    for replayed in read_record(write_record(record)), unpack(pack(record), record.scheduled.config):
        _require((replayed.result, replayed.history) == (record.result, record.history), "the replay differs")


def the_options_give_the_same_rules_again(rules: Rules) -> None:
    config = MatchConfig(rules)
    again = MatchConfig.from_json(json.loads(json.dumps(config.to_json())))
    _require(again.rules.options == rules.options, "`configure` does not give back the same options")


def a_side_that_forfeits_ranks_last(rules: Rules) -> None:
    decisions = _played_out(_new_match(rules, 3)).result.decisions
    match = _new_match(rules, 3)
    for number, seat in enumerate(_random_decisions(match), 1):
        if number >= min(decisions, 10):
            match.fault_answer(Violation.of(FaultCode.STREAM_CLOSED), 0)
            ranks = read_record(write_record(_played_out(match))).result.ranks
            is_last = [own == max(ranks) for own in ranks]
            _require(
                is_last == [side == rules.sides[seat - 1] for side in rules.sides], f"the ranks are {ranks}"
            )
            return


def a_copy_is_independent_of_the_original(rules: Rules) -> None:
    for state in _positions(rules):
        seen = [state.observe(viewer) for viewer in _viewers(rules)]
        before = [_as_text(rules, observation) for observation in seen]
        twin = copy.deepcopy(state)
        _require(list(twin.moves()) == list(state.moves()), "a copy lists other moves")
        twin_seen = [twin.observe(viewer) for viewer in _viewers(rules)]
        twin.play(twin.moves()[-1])
        _require(_all_seen(rules, state) == before, "a move in a copy changed the original")
        unchanged = [_as_text(rules, observation) for observation in twin_seen] == before
        _require(
            unchanged, "a move changed an earlier observation; `observe` must return new lists and dicts"
        )


def no_viewer_learns_a_secret(rules: Rules) -> None:
    generator, secrets_changed = Random(0), False
    for state in _positions(rules):
        before = _all_seen(rules, state)
        if isinstance(state, SimultaneousState):
            later = copy.deepcopy(state)
            later.play(later.moves()[0])
            leaks = later.is_between_choices and _all_seen(rules, later) != before
            _require(
                not leaks, "a view changed before all the seats had chosen; it must not depend on `seat`"
            )
        if not rules.has_secrets:
            continue
        for viewer in (SPECTATOR, *range(1, rules.seats + 1)):
            twin = copy.deepcopy(state)
            twin.redraw_secrets(viewer, generator)
            secrets_changed |= _all_seen(rules, twin) != before
            seen, twin_seen = (_as_text(rules, version.observe(viewer)) for version in (state, twin))
            _require(seen == twin_seen, f"what viewer {viewer} sees depends on a secret: {quote(seen)}")
            same_moves = viewer != state.seat or list(twin.moves()) == list(state.moves())
            _require(same_moves, f"the moves of seat {viewer} depend on a secret")
    _require(
        secrets_changed or not rules.has_secrets, "`redraw_secrets` changes nothing, so it proves nothing"
    )


def both_transports_carry_the_same_messages(rules: Rules) -> None:
    def check(message: Json) -> None:
        over_grpc = MessageToDict(
            PlayResponse(**message),
            preserving_proto_field_name=True,
            always_print_fields_with_no_presence=True,
        )
        _require(json.loads(write_line(message)) == over_grpc, f"this differs over gRPC: {quote(message)}")

    match = _new_match(rules, 4)
    seat_messages = {seat: SeatMessages(match, seat) for seat in match.seats}
    check(seat_messages[1].match_start())
    for number, seat in enumerate(_random_decisions(match)):
        if number < 5 or number % 30 == 0:
            check(seat_messages[seat].turn(1))
    check(seat_messages[1].match_end(match.record().result))


def every_viewer_can_be_shown_the_match(rules: Rules) -> None:
    game, match = find_game(rules.name), _new_match(rules, 5)
    result = _played_out(match).result
    _require(len(game.text.score_sheet(result).rows) > 0, "the score sheet has no rows")
    for viewer, language in product(_viewers(rules), LANGUAGES):
        view, events = match.observe(viewer)
        narrator = Narrator(language, game.translations(language))
        _require(isinstance(game.board_text(game.encoder.view(view)), str), "the board is not text")
        _require(
            all(game.text.narrate(game.encoder.event(e), narrator) for e in events), "an event has no words"
        )
        orjson.dumps(presenter_of(rules.name, language).view(game.encoder.view(view)))


TESTS: tuple[Callable[[Rules], None], ...] = (
    matches_end_with_ranks,
    payoffs_are_as_declared,
    a_match_depends_only_on_its_seed_and_answers,
    a_record_replays_from_its_file_and_from_the_store,
    the_options_give_the_same_rules_again,
    a_side_that_forfeits_ranks_last,
    a_copy_is_independent_of_the_original,
    no_viewer_learns_a_secret,
    both_transports_carry_the_same_messages,
    every_viewer_can_be_shown_the_match,
)


def run_tests(rules: Rules) -> Iterator[CheckStep]:
    """Each test's outcome. If the game raises an exception, the outcome has its traceback."""
    for test in TESTS:
        name = test.__name__.replace("_", " ")
        try:
            test(rules)
        except (ConformanceError, MismatchError) as error:
            yield CheckStep(name, str(error))
        except Exception as error:
            yield CheckStep(name, f"{type(error).__name__}: {error}", stderr=traceback.format_exc())
        else:
            yield CheckStep(name)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ConformanceError(problem)


def _new_match(rules: Rules, seed: int) -> Match:
    bots = tuple(BotId(f"bot {side}", "") for side in rules.sides)
    return Match(ScheduledMatch(MatchConfig(rules), 1, dice.deal_seed(str(seed), 1), bots))


def _random_decisions(match: Match) -> Iterator[int]:
    """Yields each seat that must decide, and then plays a random move for it."""
    generator, most = Random(match.scheduled.seed), match.config.rules.most_decisions
    for _ in range(most + 1):
        if not (seat := match.advance()):
            return
        yield seat
        match.answer(generator.choice(match.moves), 0.5)
    raise ConformanceError(f"a match is not over after `most_decisions`, which is {most:,}")


def _played_out(match: Match) -> Record:
    deque(_random_decisions(match), maxlen=0)
    return match.record()


def _outcomes(rules: Rules) -> Iterator[Outcome]:
    """The outcomes of some matches as the game gives them, before the referee has made a result of them."""
    steps = 0
    for seed in range(_MOST_PAYOFF_MATCHES):
        match, state = _new_match(rules, seed), rules.start()
        deque(_random_decisions(match), maxlen=0)
        for step in match.history:
            play_step(state, step.text)
        yield state.outcome()
        steps += len(match.history)
        if steps >= _ENOUGH_STEPS and seed + 1 >= _MATCHES:
            return


def _positions(rules: Rules) -> Iterator[State]:
    """Some positions in which a seat is to move, from the start to the end of a few matches."""
    for seed in range(_MATCHES):
        record = _played_out(_new_match(rules, seed))
        gap = len(record.history) // _POSITIONS_A_MATCH | 1  # odd, so that it falls on every seat of two
        to_move = (state for _, state in states(record) if state.seat and not state.chance)
        yield from islice(to_move, 0, None, gap)


def _viewers(rules: Rules) -> tuple[int, ...]:
    return (OMNISCIENT, SPECTATOR, *range(1, rules.seats + 1))


def _all_seen(rules: Rules, state: State) -> list[str]:
    return [_as_text(rules, state.observe(viewer)) for viewer in _viewers(rules)]


def _as_text(rules: Rules, observation: Observation) -> str:
    encoder = find_game(rules.name).encoder
    return json.dumps(
        [encoder.view(observation.view), [encoder.event(event) for event in observation.events]]
    )
