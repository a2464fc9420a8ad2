"""A match board by board, in the terminal."""

from collections import defaultdict
from dataclasses import replace

from rich.console import Console

from referee.game.contract import OMNISCIENT
from referee.game.registry import find_game
from referee.game.text import Narrator
from referee.inputs.text import printable, printable_lines
from referee.match.record import LogEntry, PlayedBy, Record, Result
from referee.match.replay import states
from referee.report.terminal.matches import show_fault, show_match, show_resignation


def show_replay(
    console: Console, record: Record, first_step: int = 0, logs: bool = False, language: str = "en"
) -> None:
    """With `first_step`, it starts with the board before that step. Events are told in `language`."""
    result, rules = record.result, record.scheduled.config.rules
    game = find_game(result.game)
    narrator = Narrator(language, game.translations(language))
    seats = ", ".join(f"seat {seat} {printable(bot)}" for seat, bot in enumerate(result.bots, 1))
    console.print(f"Match {result.id}, {rules.label}: {seats}\n", style="bold")
    logs_by_step: defaultdict[int, list[LogEntry]] = defaultdict(list)
    for entry in record.logs if logs else ():
        logs_by_step[record.replay_step_of(entry)].append(entry)

    def show_faults_and_resignations(number: int) -> None:
        for fault in result.faults:
            if fault.replay_step == number:
                show_fault(console, result, fault)
        for resignation in result.resignations:
            if resignation.replay_step == number:
                show_resignation(console, result, resignation)

    def show_logs(number: int) -> None:
        for entry in logs_by_step.get(number, ()):
            _show_words(console, "Log", result, entry.seat, entry.shown_in("en"))

    events_seen, last_board = 0, ""
    for number, (step, state) in enumerate(states(record)):
        view, events = state.observe(OMNISCIENT, events_seen)
        events_seen += len(events)
        if number < first_step:
            if number == first_step - 1:
                last_board = game.board_text(game.encoder.view(view))
                console.out(f"Before step {first_step}:\n{printable_lines(last_board)}\n")
            continue
        show_faults_and_resignations(number)
        is_move = step is not None and step.by is not PlayedBy.CHANCE
        if step is not None and is_move:
            how = f" ({step.ms:g} ms)" if step.ms else ""  # a person's moves are not timed
            if step.by is not PlayedBy.BOT:
                how = f" (played by the {step.by})"
            annotation = record.annotations.get(number - 1)
            said = f": {annotation.describe()}" if annotation and annotation.describe() else ""
            console.out(printable(f"Step {number}: {step.text}{how}{said}"))
            if logs and annotation and annotation.reasoning:
                _show_words(console, "Reasoning", result, step.seat, annotation.reasoning)
        elif step is not None and not events:
            console.out(f"Step {number}: {printable(step.text)} (by chance)")
        show_logs(number)
        narrator = replace(narrator, view=(encoded_view := game.encoder.view(view)))
        for event in events:
            console.out(printable_lines(game.text.narrate(game.encoder.event(event), narrator)))
        board = game.board_text(encoded_view)
        if is_move and (events or board != last_board):
            console.out(printable_lines(board) + "\n")
        last_board = board
    if record.last_replay_step > len(record.history):
        show_faults_and_resignations(record.last_replay_step)
        show_logs(record.last_replay_step)
    show_match(console, rules, result)


def _show_words(console: Console, kind: str, result: Result, seat: int, text: str) -> None:
    """Each line is marked, so that a bot's words cannot pass for the referee's."""
    console.out(f"{kind} of {printable(result.bots[seat - 1])} (seat {seat}):", style="dim")
    for line in printable_lines(text).splitlines():
        console.out(f"  | {line}", style="dim")
