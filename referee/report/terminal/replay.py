"""A match board by board, in the terminal."""

from rich.console import Console

from referee.game.contract import OMNISCIENT
from referee.inputs.text import printable
from referee.match.record import PlayedBy, Record
from referee.match.replay import states
from referee.report.drawing import TEXT_RENDERERS
from referee.report.terminal.matches import show_fault, show_match


def show_replay(console: Console, record: Record) -> None:
    result, rules = record.result, record.scheduled.config.rules
    renderer = TEXT_RENDERERS[result.game]
    seats = ", ".join(f"seat {seat} {printable(bot)}" for seat, bot in enumerate(result.bots, 1))
    console.print(f"Match {result.id}, {rules.label}: {seats}\n", style="bold")
    events_seen = 0
    for number, (step, state) in enumerate(states(record)):
        view, events = state.observe(OMNISCIENT, events_seen)
        events_seen += len(events)
        if step is not None and step.by is not PlayedBy.DICE:
            how = f"{step.ms:g} ms" if step.by is PlayedBy.BOT else f"played by the {step.by}"
            console.out(f"Step {number}: {step.text} ({how})")
        for event in events:
            console.out(renderer.narrate(event))
        if events and step is not None and step.by is not PlayedBy.DICE:
            console.out(renderer.board(view) + "\n")
        for fault in result.faults:
            if fault.step == number:
                show_fault(console, result, fault)
    show_match(console, rules, result)
