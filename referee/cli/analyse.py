"""`referee analyse`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from referee.cli.flags import FILE, PATH
from referee.cli.output import notify
from referee.inputs.text import count


@click.command()
@click.argument("path", type=PATH)
@click.argument("match_id", required=False, metavar="[ID]")
@click.option("--bot", metavar="NAME", help="Judge only this bot.")
@click.option(
    "--worst",
    type=click.IntRange(0, 1000),
    default=5,
    metavar="N",
    help="How many of the worst moves to show.  [default: 5]",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many matches to analyse at a time.  [default: one for each core]",
)
@click.option(
    "--save-positions",
    type=FILE,
    metavar="FILE",
    help="Add the worst moves' positions to this file, for `referee check --positions` and --from.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the analysis as JSON.")
def analyse(
    path: Path,
    match_id: str | None,
    bot: str | None,
    worst: int,
    jobs: int | None,
    save_positions: Path | None,
    as_json: bool,
) -> None:
    """Say why a bot lost: what each move cost, and how lucky each roll was.

    PATH is a record, a results folder, or a results folder followed by one match's ID.
    """
    import json

    from referee.authoring.analyse import analyse_folder, analyse_record
    from referee.authoring.saved_positions import add_positions
    from referee.report.terminal import analysis as terminal
    from referee.report.terminal.matches import plain_console
    from referee.report.terminal.progress import ProgressDisplay

    is_folder = path.is_dir() and match_id is None
    with redirect_stdout(sys.stderr), ProgressDisplay("analysed") as progress:
        if is_folder:
            findings = analyse_folder(path, bot, worst, jobs, progress.update, keep_matches=as_json)
        else:
            findings = analyse_record(path, match_id, bot, worst)
    if save_positions:
        added = add_positions(save_positions, [move.test for move in findings.worst])
        notify(f"Added {count(added, 'position')} to {save_positions}")
    if as_json:
        click.echo(json.dumps(findings.to_json()))
        return
    console, rules = plain_console(), findings.summary.rules
    if is_folder:
        terminal.show_summary(console, findings.summary)
    else:
        terminal.show_match_analysis(console, findings.matches[0], rules, findings.bot)
    for place, move in enumerate(findings.worst, 1):
        terminal.show_mistake(console, place, move.mistake, move.position, move.command)
    console.out(terminal.describe_method(rules))
    if not is_folder:
        console.out(terminal.describe_skill_and_luck(findings.matches[0], rules, findings.bot))
