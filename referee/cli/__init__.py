"""The `referee` command. Its modules parse, call and print; each imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

from referee.inputs.errors import InputError, MachineError, refusing_long_names
from referee.inputs.text import printable_lines

BAD_INPUT, OWN_FAILURE, INTERRUPTED = 2, 3, 130

# Each is a function of that name, in a module of that name.
COMMANDS = (
    *("analyse", "check", "close", "compare", "connect", "download", "export", "extend", "games", "grades"),
    *("init", "invite", "league", "match", "moves", "new", "play", "positions", "prompt", "replay", "report"),
    *("rerun", "rules", "run", "serve", "standings", "submit", "tune", "verify", "withdraw"),
)


class _Commands(click.Group):
    """A group that loads only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # An unknown name loads them all, so that click can suggest the nearest.
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:
            self.add_command(getattr(import_module(f"{__name__}.{name}"), name))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="epervier-arena")
def referee() -> None:
    """Épervier Arena: matches and tournaments between programs that play board games.

    Épervier and Stratégie come with it, and other games can be installed. A BOT is a built-in one (random,
    greedy, search or expert), or a folder with a bot.toml.
    """


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Most objects come from imports and are never freed, so looking for garbage among them is wasted time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    sys.exit(_exit_status())


def _exit_status() -> int:
    try:
        with refusing_long_names():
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
