"""Time wrongly charged to a bot that sleeps for 80% of a 50 ms limit and reports how long it really slept."""

from statistics import quantiles

from benchmarks import running
from benchmarks.method import Row
from referee.match.record import PlayedBy
from referee.workers.helper_process import default_jobs

_DEALS = 105


def rows():
    bot = "benchmarks/bots/sleeper"
    run = running.play([bot, bot], _DEALS, default_jobs(), records=2 * _DEALS, clock={"move_ms": 50})
    wrong = [
        record.history[entry.step].ms - float(entry.text)
        for record in run.records
        for entry in record.logs
        if entry.step < len(record.history) and record.history[entry.step].by is PlayedBy.BOT
    ]
    p99, timeouts = quantiles(wrong, n=100)[-1], sum(len(record.result.faults) for record in run.records)
    yield Row("Time wrongly charged to a sleeping bot, p99", f"{p99:.1f} ms", target="< 5", met=p99 < 5)
    yield Row(
        f"False timeouts in {len(wrong):,} such moves",
        str(timeouts),
        target="0",
        met=not timeouts and len(wrong) >= 10_000,
    )
