"""Every upload that an arena has received, with its check and its verdict."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from referee.game.contract import Json
from referee.store.entrants import OF_TEAM, Entrant
from referee.store.store import Store
from referee.translations.message import Message, encode_message

LOST_STEP = Message("check.is_checked")
"""The name of the step at which an upload fails if the arena has lost it."""
_LOST_STEP_WITHOUT_CODE = "is checked"
"""That name as it was stored before steps had codes."""


class UploadOutcome(StrEnum):
    """What became of an upload. The values are stored."""

    PENDING = "pending"
    ACCEPTED = "accepted"
    REFUSED = "refused"


@dataclass(frozen=True)
class Upload:
    """One upload. It stays pending for as long as the machine keeps it from being checked."""

    id: str
    """The sender may choose it, to find the outcome even if the reply is lost."""
    entrant: Entrant
    time: datetime
    """When its last byte arrived."""
    name: str = ""
    """The name of the zip or the folder, which tells the entrant's bots apart if the manifest has no name."""
    replaces: str = ""
    """The upload name of the entrant's bot that it is a new version of, whatever its manifest says."""
    is_new: bool = False
    """Whether the entrant said that it replaces no bot, whatever its manifest says."""
    outcome: UploadOutcome = UploadOutcome.PENDING
    steps: Sequence[Json] = ()
    bot: str = ""
    """The name that it plays under, once it is accepted."""
    version: int = 0
    public_name: str = ""
    """The name that the entrant asked for it to play under, if any."""

    @property
    def problem(self) -> str:
        """Why it was refused, if it was."""
        return next((str(step["problem"]) for step in reversed(self.steps) if step.get("problem")), "")

    @property
    def was_lost(self) -> bool:
        """Whether it was refused through the arena's own failure."""
        last = self.steps[-1] if self.steps else {}
        if "messages" not in last:
            return last.get("name") == _LOST_STEP_WITHOUT_CODE
        return bool(last["messages"]["name"] == encode_message(LOST_STEP))


class Uploads:
    """The stored uploads of an arena."""

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def save(self, upload: Upload) -> None:
        data = {
            "name": upload.name,
            "replaces": upload.replaces,
            "is_new": upload.is_new,
            "steps": upload.steps,
            "bot": upload.bot,
            "version": upload.version,
            "public_name": upload.public_name,
        }
        self._db.execute(
            "INSERT INTO uploads (id, entrant, time, outcome, json) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (entrant, id) DO UPDATE SET outcome = excluded.outcome, json = excluded.json",
            (upload.id, upload.entrant.id, upload.time.isoformat(), upload.outcome, json.dumps(data)),
        )

    def find(self, entrant: Entrant, upload_id: str) -> Upload | None:
        return next(iter(self._select("entrant = ? AND uploads.id = ?", entrant.id, upload_id)), None)

    def latest(self, entrant: Entrant, most: int) -> list[Upload]:
        """The uploads of the entrant and of its team, the latest first."""
        return self._select(f"{OF_TEAM} ORDER BY number DESC LIMIT ?", entrant.id, most)

    def pending(self) -> list[Upload]:
        return self._select("outcome = ? ORDER BY number", UploadOutcome.PENDING)

    def _select(self, conditions: str, *values: object) -> list[Upload]:
        rows = self._db.execute(
            "SELECT uploads.id, entrant, name, time, outcome, json FROM uploads "
            f"JOIN entrants ON entrants.id = entrant WHERE {conditions}",
            values,
        )
        uploads = []
        for upload_id, entrant, name, time, outcome, text in rows:
            data = json.loads(text)
            uploads.append(
                Upload(
                    upload_id,
                    Entrant(entrant, name),
                    datetime.fromisoformat(time),
                    name=data["name"],
                    replaces=data["replaces"],
                    is_new=data["is_new"],
                    outcome=UploadOutcome(outcome),
                    steps=data["steps"],
                    bot=data["bot"],
                    version=data["version"],
                    public_name=data.get("public_name", ""),
                )
            )
        return uploads
