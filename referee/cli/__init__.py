"""The `referee` command. Its modules parse, call and print; each imports what it needs only when it runs."""

import io
import os
import sys

import click

from referee.cli import bots, compare, entering, hosting, league, match, moves, play, records, run
from referee.inputs.errors import InputError, MachineError

BAD_INPUT, OWN_FAILURE, INTERRUPTED = 2, 3, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="epervier-arena")
def referee() -> None:
    """Épervier Arena: matches and tournaments between programs that play Épervier and Stratégie.

    A BOT is a built-in (random, greedy, search) or a folder with a bot.toml.
    """


for _module in (bots, compare, entering, hosting, league, match, moves, play, records, run):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            referee.add_command(_command)


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")  # processes are only ever spawned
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
    except Exception:
        import traceback

        traceback.print_exc()
        return _complain(OWN_FAILURE, "this is a bug in the referee; no bot was scored for it")


def _complain(status: int, *problems: str) -> int:
    from referee.report.text import printable_lines

    for problem in problems:
        click.echo(f"referee: {printable_lines(problem)}", err=True)
    return status
