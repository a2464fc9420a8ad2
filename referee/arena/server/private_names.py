"""Renames the bots whose public names show a student, before an arena serves anything.

An earlier release gave such names. So does an upload that comes before its owner is on the class list.
"""

import logging
import shutil
from functools import partial
from pathlib import Path

from referee.arena.ladder.cache import LADDER_CACHE
from referee.arena.ladder.roster import submitted_source
from referee.arena.server.bot_names import BotNames
from referee.inputs.errors import InputError
from referee.inputs.text import printable
from referee.report.files import SITE
from referee.store.entrants import Version
from referee.store.finals import FINAL, GRADES, load_roll, number_old_final, save_roll, stored_finals
from referee.store.opening import open_store
from referee.store.renaming import Renaming
from referee.store.store import Store

log = logging.getLogger(__name__)


def hide_private_names(store: Store) -> None:
    """The arena's own store changes last, so that a start which is cut short leaves the work to the next."""
    arena = store.folder
    if not (new_names := BotNames(store).replacements(partial(_is_in_manifest, arena))):
        return
    for old, new in new_names.items():
        log.info(
            "Renaming %s to %s in all its matches, since it shows a student", printable(old), printable(new)
        )
    number_old_final(arena)
    if (arena / FINAL).exists():
        shutil.rmtree(arena / FINAL)  # it is a copy, and is made again
    for folder in stored_finals(arena).values():
        with open_store(folder, claim=True) as final:
            if roll := load_roll(final, store):  # it may be read from the grades, which are about to go
                save_roll(final, roll)
            _delete_outputs(folder)
            with final.transaction():
                Renaming(new_names).apply(final)
    _delete_outputs(arena)
    (arena / SITE).mkdir()  # it is served even if it cannot be written again
    with store.transaction():
        Renaming(new_names).apply(store)


def _is_in_manifest(arena: Path, version: Version) -> bool:
    if not version.archive:
        return False
    try:
        archive = arena / version.archive
        return submitted_source(archive, archive.parent).manifest.name == version.bot
    except InputError:
        return False


def _delete_outputs(folder: Path) -> None:
    """A final that lacks its grades is published again when the arena starts, as the ladder always is."""
    for name in GRADES, LADDER_CACHE:
        (folder / name).unlink(missing_ok=True)
    if (folder / SITE).exists():
        shutil.rmtree(folder / SITE)
