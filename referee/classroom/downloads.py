"""Splits a platform's download, zipped or not, into the submissions of its students."""

import shutil
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from referee.build.archives import unpack
from referee.build.bot_search import ZIP_LEVELS, Place, find_bot
from referee.build.bot_settings import BotSettings
from referee.build.cache import filling, is_intact
from referee.build.content import MOST_BYTES, MOST_FILES, names_in
from referee.build.ignoring import is_clutter
from referee.build.manifest import MANIFEST
from referee.build.sources import Source, handed_in_source
from referee.build.unpacked import digest_of, is_zip, unpacked_folder
from referee.build.zip_listing import list_members, open_zip, reporting_damage
from referee.classroom.renamed_files import restore_names
from referee.inputs.errors import InputError, located
from referee.inputs.platforms import CANVAS, MOST_STUDENTS, Label, Student, read_label
from referee.inputs.text_files import tidy_name
from referee.translations.message import Message

_MOST_WRAPPERS = 4
_MOST_DOWNLOAD_BYTES = 16 << 30


@dataclass(frozen=True)
class Submission:
    """All that one student handed in."""

    student: Student
    origin: Path
    """A path that no other student's submission has. Within a zip, it does not exist on disk."""
    download: Path
    gather: Callable[[], Sequence[Place]]
    """A function that gives the folders to search. It raises `InputError` if the student is at fault."""

    def source(self, settings: BotSettings) -> Source:
        """The one bot that it holds."""
        with located(f"{self.origin}: "):
            bot = find_bot(self.gather(), ZIP_LEVELS)
        return replace(
            handed_in_source(self.student.name, bot, self.origin, settings), download=self.download
        )


def submissions_in(download: Path) -> Iterator[Submission]:
    """Nothing if this is no download of submissions. Each must be gathered before the next is taken."""
    for _ in range(_MOST_WRAPPERS):
        if is_zip(download):
            yield from _submissions_in_zip(download)
        if not download.is_dir() or (download / MANIFEST).exists():
            return
        paths = [download / name for name in names_in(download)]
        paths = [path for path in paths if not is_clutter(_listed_name(path)) and not path.is_symlink()]
        if _is_download([_listed_name(path) for path in paths]):
            groups = _by_student({_listed_name(path): path for path in paths})
            yield from (
                submission_of(student, [download / name for name in names]) for student, names in groups
            )
            return
        if len(inner := [path for path in paths if path.is_dir() or is_zip(path)]) != 1:
            return
        download = inner[0]


def submission_of(student: Student, paths: Sequence[Path]) -> Submission:
    """The submission that consists of these files and folders."""
    uploads = latest_uploads(paths)
    return Submission(student, uploads[0], uploads[0].parent, partial(_gather, uploads))


def latest_uploads(paths: Sequence[Path]) -> list[Path]:
    names = set(_latest_uploads([_listed_name(path) for path in paths]))
    return [path for path in paths if _listed_name(path) in names]


def _latest_uploads(names: Sequence[str]) -> list[str]:
    """The files of a student's latest attempt. Typed text counts only if there are none."""
    uploads = [name for name in names if _label(name).is_upload] or names
    latest = max(_label(name).time for name in uploads)
    return [name for name in uploads if _label(name).time == latest]


def _listed_name(path: Path) -> str:
    return path.name + "/" if path.is_dir() else path.name


def _label(name: str) -> Label:
    """A folder or a zip that the teacher has added to a download counts as a student of that name."""
    if label := read_label(name.rstrip("/")):
        return label
    if name.endswith("/"):
        return Label(Student(tidy_name(name[:-1])), "")
    return Label(Student(tidy_name(PurePosixPath(name).stem)), name)


def _is_download(names: Collection[str]) -> bool:
    """Canvas's names could be those of a bot's data files, as in `run_1_2_scores.csv`, so they need more."""
    labels = [label for name in names if (label := read_label(name.rstrip("/")))]
    if MANIFEST in names or not labels:
        return False
    if not all(label.student.platform == CANVAS for label in labels) or len(labels) == len(names):
        return True
    return any(label.file.lower().endswith((".zip", ".toml")) for label in labels)


def _by_student(names: Iterable[str]) -> list[tuple[Student, list[str]]]:
    groups: dict[Student, list[str]] = {}
    for name in sorted(names):
        if name.lower().endswith(("/", ".zip")) or read_label(name):
            groups.setdefault(_label(name).student, []).append(name)
    if len(groups) > MOST_STUDENTS:
        raise InputError(Message("zips.too_many_students", most=MOST_STUDENTS))
    return list(groups.items())


def _gather(paths: Sequence[Path]) -> list[Place]:
    """Folders are searched where they are. Loose files are copied to one folder, under their own names."""
    folders = [path for path in paths if path.is_dir()]
    places = [Place(path, f"{path.name}/" if len(folders) > 1 else "") for path in folders]
    files = {_label(path.name).file or path.name: path for path in paths if path.is_file()}
    if not files:
        return places
    if len(files) > MOST_FILES or sum(path.stat().st_size for path in files.values()) > MOST_BYTES:
        raise InputError(Message("content.submission_too_large", most=MOST_FILES, most_mb=MOST_BYTES >> 20))
    copy = unpacked_folder(ascii([(path.name, digest_of(path)) for path in files.values()]).encode())
    if not is_intact(copy):
        with filling(copy) as draft:
            for name, path in files.items():
                shutil.copyfile(path, draft / name)
            if any(_label(path.name).student.platform == CANVAS for path in files.values()):
                restore_names(draft)
    return [*places, Place(copy)]


def _submissions_in_zip(download: Path) -> Iterator[Submission]:
    """Each student's files are unpacked apart, so that one student's faulty files stop nobody else."""
    with located(f"{download}: "):
        digest = digest_of(download)
        with open_zip(download) as archive:
            entries = _top_entries(list_members(archive))
            if not _is_download(entries):
                return
            # No student unpacks more than the limit for one bot, whatever sizes their files state.
            sizes = (sum(member.file_size for member in members.values()) for members in entries.values())
            if sum(size for size in sizes if size <= MOST_BYTES) > _MOST_DOWNLOAD_BYTES:
                raise InputError(Message("zips.download_too_large", most_gb=_MOST_DOWNLOAD_BYTES >> 30))
            for student, names in _by_student(entries):
                uploads = _latest_uploads(names)
                copy = unpacked_folder(digest + ascii(student).encode())
                gather = partial(_unpack_student, archive, {name: entries[name] for name in uploads}, copy)
                yield Submission(student, download / uploads[0], download, gather)


def _top_entries(members: Mapping[str, zipfile.ZipInfo]) -> dict[str, dict[str, zipfile.ZipInfo]]:
    """The files and folders at the top, or in the folder that wraps them, each with the members below it."""
    entries: dict[str, dict[str, zipfile.ZipInfo]] = {}
    for _ in range(_MOST_WRAPPERS):
        entries = {}
        for path, member in members.items():
            name, slash, rest = path.removeprefix("./").partition("/")
            if name and not is_clutter(name + slash):
                entries.setdefault(name + slash, {})[rest] = member
        folders = [name for name in entries if name.endswith("/")]
        if len(folders) != 1 or MANIFEST in entries or _is_download(entries):
            break
        members = entries[folders[0]]
    return entries


def _unpack_student(
    archive: zipfile.ZipFile, entries: Mapping[str, Mapping[str, zipfile.ZipInfo]], copy: Path
) -> list[Place]:
    members = {}
    for name, below in entries.items():
        own_name = _label(name).file
        for rest, member in below.items():
            if not name.endswith("/"):
                members[own_name or name] = member
            elif rest:
                members[f"{own_name}/{rest}" if own_name else rest] = member
    if not is_intact(copy):
        with filling(copy) as draft, reporting_damage():
            unpack(archive, members, draft)
            if any(_label(name).student.platform == CANVAS for name in entries):
                restore_names(draft)
    return [Place(copy)]
