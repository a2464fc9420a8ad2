"""`referee compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from referee.cli.terms import jobs_flag, terms_flags, terms_table, warn_of_sandbox
from referee.inputs.errors import InputError

if TYPE_CHECKING:
    from referee.tournament.comparison import Comparison

_ELO = click.FloatRange(-1000, 1000)


@click.command()
@click.argument("new")
@click.argument("old")
@click.option("--game", default="epervier", show_default=True, metavar="G", help="epervier or strategie.")
@click.option("--elo0", type=_ELO, default=0.0, metavar="X", help="A lead that should fail.  [default: 0]")
@click.option("--elo1", type=_ELO, default=20.0, metavar="Y", help="A lead that should pass.  [default: 20]")
@click.option("--max-pairs", type=click.IntRange(1), default=20_000, metavar="N", help="[default: 20000]")
@click.option("--seed", metavar="N", help="Fixes the dice.  [default: drawn]")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the matches in this results folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
@jobs_flag
@terms_flags
def compare(new: str, old: str, elo0: float, elo1: float, max_pairs: int, as_json: bool, **flags: Any) -> int:
    """Test whether NEW is stronger than OLD. It stops once it can tell, and exits with 1 unless NEW passes.

    A bot may be a variant: mine,rev=HEAD or "mine,args=--depth 3" or mine,env.MOOD=bold.
    """
    import json

    if not elo0 < elo1:
        raise InputError(f"--elo1: must be above --elo0, which is {elo0:g}")
    test = _run(new, old, (elo0, elo1, max_pairs), flags)
    click.echo(json.dumps(test.to_json()) if as_json else _conclusion(test))
    return 0 if test.verdict == "pass" else 1


def _run(new: str, old: str, bounds: tuple[float, float, int], flags: dict[str, Any]) -> "Comparison":
    import tempfile
    from dataclasses import replace

    from referee.cli.running import announce_build, until_interrupted
    from referee.inputs.forms import fill
    from referee.players.building.sources import named_source
    from referee.report.outputs import write_outputs
    from referee.tournament import comparison
    from referee.tournament.contest import settle_seed
    from referee.tournament.field import Field, build_field, told_apart
    from referee.tournament.file import Tournament, TournamentForm
    from referee.tournament.pool import LocalPool
    from referee.tournament.runner import Runner
    from referee.tournament.store import open_store

    form = fill(TournamentForm, terms_table(flags["game"], None, flags) | {"bots": [], "seed": flags["seed"]})
    tournament = Tournament(Path("compare"), "Comparison", form, form.terms(Path()))
    if max(tournament.terms.rules.sides) != 2:
        raise InputError(
            "compare needs a mode with two sides; for this one, run a tournament with an interval_width"
        )
    warn_of_sandbox(tournament.terms)
    field = Field(
        sources={source.name: source for source in told_apart([named_source(new), named_source(old)])}
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = flags["out"] or Path(scratch)
        until_interrupted(build_field(tournament, field, folder, announce_build))
        if field.absent:
            raise InputError(*(absentee.cause for absentee in field.absent))
        bots = tuple(program.identity for program in field.programs)
        test, pool = comparison.Comparison(bots[0].name, bots[1].name, *bounds), LocalPool(flags["jobs"])
        with open_store(folder, create=True, claim=True) as store:
            contest = replace(tournament.contest(bots, ()), seed=settle_seed(store, form.seed, bots, False))

            contest = replace(contest, kind="a comparison")
            contest.check_folder(store)

            async def play() -> None:
                async with pool:
                    runner = Runner(store, pool, field.programs, field.origins)
                    await comparison.compare(
                        test, contest, runner, lambda _: click.echo(_line(test), err=True)
                    )

            until_interrupted(play())
            if flags["out"]:
                write_outputs(store)
    return test


def _line(test: "Comparison") -> str:
    state = test.to_json()
    margin = "" if state["elo_margin"] is None else f" ± {state['elo_margin']:.1f}"
    low, high = state["llr_bounds"]
    return (
        f"{state['pairs']:,} pairs {state['pentanomial']}  Elo {state['elo']:+.1f}{margin}  "
        f"LLR {state['llr']:+.2f} ({low:+.2f}, {high:+.2f})"
    )


def _conclusion(test: "Comparison") -> str:
    from referee.report.text import count, printable

    lead = f"{test.new}'s lead over {test.old}"
    verdicts = {
        "pass": f"PASS: {lead} is nearer {test.elo1:g} Elo or more than {test.elo0:g}.",
        "fail": f"FAIL: {lead} is nearer {test.elo0:g} Elo or less than {test.elo1:g}.",
    }
    lines = [_line(test), verdicts.get(test.verdict or "", f"INCONCLUSIVE: {lead} could not be told.")]
    if repeats := test.played - sum(test.pentanomial):
        lines.append(f"{count(repeats, 'pair')} repeated an earlier one move for move, and did not count.")
    lines += [
        f"{bot} made {count(faults, 'fault')}; --out keeps the matches."
        for bot, faults in test.faults.items()
    ]
    return "\n".join(map(printable, lines))
