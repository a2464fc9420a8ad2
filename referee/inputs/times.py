"""Moments that people type and read, such as a deadline. Each has its time zone."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from referee.inputs.errors import InputError
from referee.inputs.values import one_of, quote
from referee.translations.message import Message

_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T]+(\d\d?)[:h](\d\d(?::\d\d(?:\.\d+)?)?) *(.*)", re.IGNORECASE)
_OFFSET = re.compile(r"(?:UTC|GMT)? *([+-])(\d\d?)(?::?(\d\d))?", re.IGNORECASE)
_YEARS = range(2000, 3000)


def read_time(value: object, usual_zone: tzinfo | None = None) -> datetime:
    """The moment that a TOML date or a text names. Without a `usual_zone`, it must name its own."""
    text = value.isoformat() if isinstance(value, datetime) else str(value).strip()
    if not (found := _TIME.fullmatch(text)):
        raise InputError(Message("times.not_a_time", text=quote(text)))
    day, hour, minutes, zone = found.groups()
    if not (zone or usual_zone):
        raise InputError(Message("times.no_zone", text=quote(text)))
    try:
        moment = datetime.fromisoformat(f"{day}T{hour:0>2}:{minutes}")
        if moment.year not in _YEARS:
            raise InputError(Message("times.wrong_year", text=quote(text), first=_YEARS[0], last=_YEARS[-1]))
        return moment.replace(tzinfo=_read_zone(zone) if zone else usual_zone)
    except InputError:
        raise
    except ValueError:
        raise InputError(Message("times.impossible", text=quote(text))) from None


def write_time(moment: datetime) -> str:
    """The moment in full, as `read_time` reads it."""
    return f"{moment.replace(tzinfo=None).isoformat(' ')} {_zone_name(moment)}"


def show_time(moment: datetime, zone: tzinfo | None = None) -> str:
    """The moment for a person, by default in its own time zone."""
    local = moment.astimezone(zone) if zone else moment
    return f"{local:%Y-%m-%d %H:%M}{f':{local:%S}' if local.second else ''} {_zone_name(local)}"


def _read_zone(typed: str) -> tzinfo | None:
    if typed.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if offset := _OFFSET.fullmatch(typed):
        sign, hours, minutes = offset.groups("00")
        return datetime.fromisoformat(f"2000-01-01T00:00{sign}{hours:0>2}:{minutes}").tzinfo
    if "/" not in typed:  # abbreviations such as CET and IST mean different things in different places
        raise InputError(Message("times.abbreviated_zone", zone=quote(typed)))
    try:
        return ZoneInfo(typed)
    except (KeyError, ValueError, OSError):
        return ZoneInfo(_closest_zone(typed))


def _closest_zone(typed: str) -> str:
    try:
        return one_of(typed, available_timezones())
    except InputError:
        raise InputError(Message("times.unknown_zone", zone=quote(typed))) from None


def _zone_name(moment: datetime) -> str:
    return moment.tzinfo.key if isinstance(moment.tzinfo, ZoneInfo) else moment.tzname() or "UTC"
