"""What each step of a match shows one viewer, and the sentences that tell of it."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from referee.game.contract import OMNISCIENT, Json, Rules, State
from referee.game.registry import find_game
from referee.game.simultaneous import SimultaneousState
from referee.game.text import TextRenderer
from referee.inputs.text import printable
from referee.match.record import PlayedBy, Step
from referee.report.site.presenter import player_names, presenter_of
from referee.report.site.words import translations

_ALL_EVENTS = sys.maxsize


class Seen(NamedTuple):
    """What one step showed a viewer. If all its parts are empty, the viewer knows nothing of the step."""

    changes: Json
    """The keys of the view that have changed."""
    events: list[Json]
    story: list[str]


class ViewChanges:
    """Follows a match as one viewer sees it. It must be given the first state, and then every step's."""

    def __init__(self, rules: Rules, language: str, bots: Sequence[str], viewer: int) -> None:
        game = find_game(rules.name)
        self._rules = rules
        self._encoder = game.encoder
        self._game_narrates = type(game.text).narrate is not TextRenderer.narrate
        self._presenter = presenter_of(rules.name, language)
        self._words = translations(rules.name, language)["viewer"]
        self._bots = tuple(bots)
        self._viewer = viewer
        self._view: Json = {}
        self._drawn_view: Json = {}
        self._movers_view: Json = {}
        self._events_seen = 0
        self._forfeited: set[int] = set()
        self._held_back: list[str] = []
        """When seats choose at the same time, their choices are told only once all have chosen."""

    def label(self, move: str) -> str:
        """The words for the move that is about to be followed."""
        return self._presenter.label(move, self._movers_view)

    def follow(self, state: State, step: Step | None) -> Seen:
        """`state` is the match after `step`."""
        own_view, new_events = state.observe(self._viewer, self._events_seen)
        self._events_seen += len(new_events)
        view, cleared = self._encoder.view(own_view), state.cleared_view()
        changes = self._changes(self._encoder.view(cleared) if cleared else view)
        events = [self._encoder.event(event) for event in new_events]
        names = self._names(step)
        story = self._presenter.story(events, names, view) if events else []
        if step:
            story += self._presenter.story_of_change(self._view, view, names)
            story = self._with_step(
                story, step, state, player_names(names), has_shown=bool(changes or events)
            )
        self._forfeited, self._view, self._movers_view = {*state.forfeits}, view, view
        mover = 0 if state.chance else state.seat
        if mover and self._viewer not in (OMNISCIENT, mover) and self._knows(mover):
            self._movers_view = self._encoder.view(state.observe(mover, _ALL_EVENTS).view)
        return Seen(changes, events, story)

    def _knows(self, seat: int) -> bool:
        """Whether the viewer may read that seat's moves from the record."""
        return self._viewer in (OMNISCIENT, seat) or not self._rules.has_secrets

    def _names(self, step: Step | None) -> tuple[str, ...]:
        """A seat that the referee plays for is called its bot's stand-in."""
        stood_in_for = self._forfeited | ({step.seat} if step and step.by is PlayedBy.REFEREE else set())
        if not stood_in_for:
            return self._bots
        return tuple(
            self._words["stand_in"].format(bot) if seat in stood_in_for else bot
            for seat, bot in enumerate(self._bots, 1)
        )

    def _with_step(
        self, story: list[str], step: Step, state: State, names: Sequence[str], has_shown: bool
    ) -> list[str]:
        """The story, with a sentence for the step itself unless the game's own words have told of it."""
        if story and self._game_narrates:
            self._held_back = []
            return story
        sentences = self._sentences_of(step, names, has_shown)
        if not (isinstance(state, SimultaneousState) and state.is_between_choices):
            held_back, self._held_back = self._held_back, []
            return held_back + sentences + story
        if self._viewer in (OMNISCIENT, step.seat) and not self._game_narrates:
            return sentences + story
        self._held_back += sentences
        return story

    def _sentences_of(self, step: Step, names: Sequence[str], has_shown: bool) -> list[str]:
        words, name = self._words, names[step.seat - 1]
        if step.by is not PlayedBy.CHANCE:
            if self._knows(step.seat):
                return [words["move"].format(name, self.label(step.text))]
            return [words["secret_move"].format(name)] if has_shown else []
        # A card that is dealt for a seat may be hidden from that very seat.
        if self._viewer != OMNISCIENT and self._rules.has_secrets:
            return [words["secret_chance"]] if has_shown else []
        has_words = type(self._rules).describe_chance is not Rules.describe_chance
        outcome = printable(self._rules.describe_chance(step.text) if has_words else step.text)
        return [words["chance_for" if step.seat else "chance"].format(outcome, name)]

    def _changes(self, view: Json) -> Json:
        before, after = self._drawn_view, self._presenter.view(view)
        self._drawn_view = after
        changes = {key: value for key, value in after.items() if key not in before or before[key] != value}
        for key, field in self._presenter.keyed_lists.items():
            if key in changes:
                changes[key] = _changed_items(before.get(key, ()), after[key], field)
        return changes


def _changed_items(before: list[Json], after: list[Json], field: str) -> dict[str, Json | None]:
    """The items that are new or changed, by their `field`. An item that has gone maps to None."""
    left = {item[field]: item for item in before}
    changed = {item[field]: item for item in after if left.pop(item[field], None) != item}
    return changed | dict.fromkeys(sorted(left))
