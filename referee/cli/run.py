"""`referee run`."""

from pathlib import Path

import click

from referee.inputs.errors import InputError

_MATCHES_WITHOUT_ASKING = 100_000


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), help="The results folder.  [default: results/FILE]")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Matches at a time.  [default: the cores]"
)
@click.option("--yes", is_flag=True, help=f"Go ahead with more than {_MATCHES_WITHOUT_ASKING:,} matches.")
def run(file: Path, out: Path | None, jobs: int | None, yes: bool) -> None:
    """Play a tournament. Run again, it plays only what is missing."""
    from referee.cli.running import until_interrupted
    from referee.report import terminal
    from referee.report.progress import progress_display
    from referee.report.results import write_results
    from referee.tournament import runner
    from referee.tournament.field import build_field, find_field
    from referee.tournament.file import read_tournament
    from referee.tournament.pool import default_jobs
    from referee.tournament.store import open_store

    tournament = read_tournament(file)
    field = find_field(tournament)
    until_interrupted(build_field(tournament, field, print))
    bots = field.programs
    matches = runner.count_matches(tournament, len(bots))
    if matches > _MATCHES_WITHOUT_ASKING and not yes:
        raise InputError(f"{file}: this is {matches:,} matches; add --yes to play them")
    console, notes = terminal.plain_console(), terminal.plain_console(stderr=True)
    with open_store(out or Path("results", file.stem), run=True) as store:
        try:
            with progress_display(notes) as progress:
                until_interrupted(runner.run(tournament, bots, store, jobs or default_jobs(), progress))
        except KeyboardInterrupt:
            write_results(store)
            notes.print(f"{store.played():,} of {store.scheduled():,} matches are kept; run again to go on.")
            raise
        document = write_results(store)
        terminal.show_sheets(console, store.results())
        terminal.show_standings(console, document)
        terminal.show_first_faults(console, store.results())
        console.print(f"Results: {store.folder}", soft_wrap=True)
