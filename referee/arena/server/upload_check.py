"""Checks an uploaded zip, and enters it as a bot if it passes."""

import asyncio
import logging
import os
import secrets
from collections.abc import Callable, Collection
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path

from referee.arena.ladder.roster import Roster, submitted_source
from referee.arena.server.bot_names import BotNames, is_as_typed
from referee.authoring.check import Check
from referee.authoring.check_steps import CheckStep
from referee.build.archives import unzip
from referee.build.cache import remove
from referee.build.manifest import check_name
from referee.build.sources import Source
from referee.inputs.errors import InputError, MachineError, without_place
from referee.inputs.text import printable
from referee.inputs.values import quote
from referee.match.config import MatchConfig
from referee.match.scheduled import BotId
from referee.report.site.rendering import slug
from referee.runtime.blame import check_failed_build
from referee.runtime.program import Program
from referee.store.entrants import Version
from referee.store.store import Store
from referee.store.uploads import LOST_STEP, Upload, UploadOutcome, Uploads
from referee.tournament.settings import ArenaSettings
from referee.translations.message import Message, edit_values, message_of

log = logging.getLogger(__name__)

SUBMISSIONS = "submissions"
_WAITING = "waiting"


class UploadChecker:
    """Runs `referee check` on uploads, and stores each step and the outcome."""

    def __init__(self, store: Store, roster: Roster, config: MatchConfig, settings: ArenaSettings) -> None:
        self.waiting_folder = roster.folder / _WAITING
        """Where uploads are kept until they have been checked."""
        self._store = store
        self._uploads = Uploads(store)
        self._roster = roster
        self._config = config
        self._settings = settings
        self._unwanted_folders: list[Path] = []
        """What refused submissions have left in the cache."""

    def waiting_zip(self, upload: Upload) -> Path:
        return self.waiting_folder / f"{upload.entrant.id}-{upload.id}.zip"

    def discard_all_but(self, pending: Collection[Upload]) -> None:
        self.waiting_folder.mkdir(exist_ok=True)
        for upload in pending:
            with suppress(FileNotFoundError):  # release 0.2.0 named a zip after its entrant alone
                (self.waiting_folder / f"{upload.entrant.id}.zip").rename(self.waiting_zip(upload))
        for path in {*self.waiting_folder.iterdir()} - {*map(self.waiting_zip, pending)}:
            path.unlink()

    async def tidy_cache(self, still_playing: Collection[BotId]) -> None:
        unwanted, self._unwanted_folders = self._unwanted_folders, []
        await self._roster.tidy_cache(still_playing, unwanted)

    async def check(self, upload: Upload, on_step: Callable[[], None]) -> None:
        """If this is cancelled, or raises an error, the upload stays pending and its zip is kept."""
        upload, zipped = replace(upload, steps=()), self.waiting_zip(upload)
        files = self._roster.builder.runtime.folder / f"upload-{secrets.token_hex(8)}"

        def note(step: CheckStep) -> None:
            nonlocal upload
            if step.problem:
                check_failed_build(files, step.stderr)
            problem = edit_values(step.problem, lambda text: _as_in_the_zip(text, files, zipped))
            upload = replace(upload, steps=[*upload.steps, step._replace(problem=problem).encode()])
            self._uploads.save(upload)
            on_step()

        try:
            files.mkdir()
            await asyncio.to_thread(unzip, zipped, files, self._settings.unpacked_mb << 20)
            source = await asyncio.to_thread(submitted_source, files, files)
            wanted = self._wanted_name(upload, source)
            home = self._roster.folder / SUBMISSIONS / slug(upload.entrant.name) / slug(wanted)
            if program := await self._try(replace(source, name=wanted, origin=home), note):
                typed = self._typed_name(upload, wanted, source)
                upload = await self._enter(upload, wanted, typed, program, home)
        except InputError as error:
            if not os.access(zipped, os.R_OK):
                raise MachineError(f"{zipped} cannot be read") from None
            note(CheckStep(Message("check.is_a_bot"), message_of(error)))
        except FileNotFoundError:
            if zipped.exists() or self._uploads.latest(upload.entrant, 1)[0].id == upload.id:
                raise
            # The zip is gone, and to wait for it would hold up the entrant's next upload.
            note(CheckStep(LOST_STEP, Message("uploads.lost")))
        finally:
            remove(files)
        if upload.outcome is UploadOutcome.PENDING:
            self._uploads.save(replace(upload, outcome=UploadOutcome.REFUSED))
        with suppress(OSError):  # the verdict stands, and the next start deletes the zip
            zipped.unlink()
        outcome = f"{upload.bot}, version {upload.version}" if upload.bot else "a bot that was refused"
        log.info("%s submitted %s", printable(upload.entrant.name), printable(outcome))

    def _wanted_name(self, upload: Upload, source: Source) -> str:
        """The upload name, which tells the entrant's bots apart. It is not public."""
        entrant, most = upload.entrant, self._settings.bots_per_entrant
        own = self._roster.entrants.submitted_bots(entrant)
        if upload.replaces:
            if upload.replaces not in own:
                raise InputError(Message("uploads.not_your_bot", name=quote(upload.replaces)))
            return upload.replaces
        in_manifest = None if upload.is_new and source.manifest.name in own else source.manifest.name
        try:
            wanted = in_manifest or check_name(upload.name or upload.public_name or entrant.name)
        except InputError as error:
            raise InputError(Message("uploads.bad_name", problem=message_of(error))) from None
        by_public_name = self._roster.entrants.upload_names(entrant)
        if by_public_name.get(upload.public_name) in own:
            return by_public_name[upload.public_name]
        if not upload.is_new and wanted not in own and by_public_name.get(wanted) in own:
            return by_public_name[wanted]
        while upload.is_new and wanted in own:
            wanted += "+"
        if wanted not in own and len(own) >= most:
            public = self._roster.entrants.bots_of(entrant)
            names = ", ".join(sorted(public[name] for name in own))
            raise InputError(Message("uploads.too_many_bots", most=most, bots=names))
        return wanted

    def _typed_name(self, upload: Upload, wanted: str, source: Source) -> str:
        """The public name that the entrant asked for: with the upload or, for a new bot, in its manifest."""
        is_new_bot = wanted not in self._roster.entrants.bots_of(upload.entrant)
        return upload.public_name or (wanted if is_new_bot and wanted == source.manifest.name else "")

    async def _try(self, source: Source, note: Callable[[CheckStep], None]) -> Program | None:
        builder, config, home = self._roster.builder, self._config, source.origin
        assert home is not None
        source.check_plays(config.rules.name)
        check = Check(builder, source, config.clock, [config.rules.name], config)
        async with aclosing(check.steps()) as steps:
            async for step in steps:
                note(step._replace(problem=without_place(home, step.problem)))
        if check.program is None:
            self._unwanted_folders += filter(None, [check.built])
            if not home.exists():  # no version of this bot has been accepted
                self._unwanted_folders.append(builder.home_of(home))
        return check.program

    async def _enter(self, upload: Upload, wanted: str, typed: str, program: Program, home: Path) -> Upload:
        roster, entrant = self._roster, upload.entrant
        number = roster.entrants.next_number(entrant, wanted)
        archive = home / f"{number}.zip"
        if archive.exists():  # it is of a bot that stayed with the entrant's former team
            archive = home / f"{number}-{upload.id}.zip"
        await asyncio.to_thread(_save_archive, self.waiting_zip(upload), archive)
        # Nothing is awaited from here on, so that another check cannot take the same name.
        bot = program.identity._replace(name=BotNames(self._store).name_for(entrant, wanted, typed))
        number = roster.entrants.next_number(entrant, wanted)  # a teammate may have restored a version
        accepted = replace(upload, outcome=UploadOutcome.ACCEPTED, bot=bot.name, version=number)
        with self._store.transaction():
            path = archive.relative_to(roster.folder).as_posix()
            roster.entrants.add(entrant, wanted, Version(bot.name, number, bot.hash, path, upload.time))
            if is_as_typed(bot.name, typed):
                roster.entrants.note_named_by_owner(bot.name)
            self._uploads.save(accepted)
        roster.add(replace(program, identity=bot), archive)
        roster.update()
        return accepted


def _as_in_the_zip(text: str, unpacked: Path, zipped: Path) -> str:
    """The text without the arena's paths to the upload, which mean nothing to its sender."""
    the_zip = Message("uploads.the_zip")
    if text in (str(unpacked), str(zipped)):
        return the_zip
    if text.startswith(folder := f"{unpacked}{os.sep}"):
        return Message("uploads.in_the_zip", path=text.removeprefix(folder))
    return text.replace(str(unpacked), the_zip).replace(str(zipped), the_zip)


def _save_archive(upload: Path, archive: Path) -> None:
    archive.parent.mkdir(parents=True, exist_ok=True)
    with archive.open("wb") as file:
        file.write(upload.read_bytes())
        file.flush()
        os.fsync(file.fileno())
