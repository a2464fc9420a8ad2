"""The `referee` command. Its modules parse, call and print; each imports what it needs only when it runs."""

import io
import os
import sys

import click

from referee.cli import (
    analyse,
    check,
    close,
    compare,
    connect,
    download,
    export,
    extend,
    games,
    grades,
    init,
    invite,
    league,
    match,
    moves,
    new,
    play,
    positions,
    replay,
    report,
    rerun,
    rules,
    run,
    serve,
    standings,
    submit,
    tune,
    verify,
    withdraw,
)
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable_lines

BAD_INPUT, OWN_FAILURE, INTERRUPTED = 2, 3, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="epervier-arena")
def referee() -> None:
    """Épervier Arena: matches and tournaments between programs that play board games.

    Épervier and Stratégie come with it, and other games can be installed. A BOT is a built-in one (random,
    greedy, search or expert), or a folder with a bot.toml.
    """


referee.add_command(analyse.analyse)
referee.add_command(check.check)
referee.add_command(close.close)
referee.add_command(compare.compare)
referee.add_command(connect.connect)
referee.add_command(download.download)
referee.add_command(export.export)
referee.add_command(extend.extend)
referee.add_command(games.games)
referee.add_command(grades.grades)
referee.add_command(init.init)
referee.add_command(invite.invite)
referee.add_command(league.league)
referee.add_command(match.match)
referee.add_command(moves.moves)
referee.add_command(new.new)
referee.add_command(play.play)
referee.add_command(positions.positions)
referee.add_command(replay.replay)
referee.add_command(report.report)
referee.add_command(rerun.rerun)
referee.add_command(rules.rules)
referee.add_command(run.run)
referee.add_command(serve.serve)
referee.add_command(standings.standings)
referee.add_command(submit.submit)
referee.add_command(tune.tune)
referee.add_command(verify.verify)
referee.add_command(withdraw.withdraw)


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(_exit_status())


def _exit_status() -> int:
    try:
        return referee.main(prog_name="referee", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return _complain(INTERRUPTED, "interrupted")
    except InputError as error:
        return _complain(BAD_INPUT, *error.problems)
    except (MachineError, OSError) as error:
        return _complain(OWN_FAILURE, str(error))
    except Exception as error:
        import traceback

        from referee.game.blame import whose_bug

        traceback.print_exc()
        return _complain(OWN_FAILURE, f"this is a bug in {whose_bug(error)}; no bot was scored for it")


def _complain(status: int, *problems: str) -> int:
    for problem in problems:
        click.echo(f"referee: {printable_lines(problem)}", err=True)
    return status
