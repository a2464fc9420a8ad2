"""`referee invite --from`: letting the tokens of one arena serve in a second."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from referee.arena.server.invitations import merged_columns
from referee.arena.tls import copy_own_certificate, has_own_certificate, own_certificate
from referee.classroom.matching import Matching
from referee.classroom.people import Person, new_names
from referee.inputs.errors import InputError, at_place
from referee.inputs.text import count
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants
from referee.store.opening import open_store
from referee.store.teams import Teams
from referee.store.tokens import entrant_hashes, organiser_hash
from referee.translations.message import Message

_ORGANISER = "the organiser"


def share_tokens(first: Path, second: Path, renew: bool) -> list[str]:
    """Copy the entrants, their teams, their tokens and the certificate that those pin. Returns notices.

    Without `renew`, whatever the second arena has issued or revoked stays as it is.
    """
    if first.resolve() == second.resolve():
        raise InputError("--from and --out are the same folder")
    with open_store(first) as store, store.snapshot():
        people = [Person.of(listed) for listed in Entrants(store).listed()]
        hashes, organiser = entrant_hashes(store), organiser_hash(store)
        teams = {entrant.name: team for entrant, team in Teams(store).names().items()}
    if not people and not organiser:
        raise InputError(at_place(str(first), Message("entrants.none_invited")))
    pin = own_certificate(first).pin

    with open_store(second, create=True) as store, store.transaction():
        entrants, own_hashes, own_organiser = Entrants(store), entrant_hashes(store), organiser_hash(store)
        is_repinned = has_own_certificate(second) and own_certificate(second).pin != pin
        holders = [name for name, hashed in own_hashes.items() if hashed and hashed not in hashes.values()]
        holders += [_ORGANISER] if own_organiser not in (None, organiser) else []
        if is_repinned and holders and not renew:
            raise InputError(
                f"{second} has issued tokens that pin its own certificate, to: {', '.join(holders)}. "
                f"Those of {first} pin another, so nothing was changed. "
                f"Add --renew to give up the tokens of {second}"
            )

        known = [Person.of(listed) for listed in entrants.listed()]
        pairs = _pairs(people, hashes, known, own_hashes)
        newcomers = [person for person in people if person not in pairs]
        names = dict(zip(newcomers, new_names(newcomers, people, own_hashes), strict=True))
        differing, shared = [], 0
        for person in people:
            own, hashed = pairs.get(person), hashes[person.name]
            name = own.name if own else names[person]
            is_different = own is not None and own_hashes[name] != hashed
            if is_different:
                differing.append(name)
            if renew or not is_different:
                entrants.admit(name, hashed)
                shared += hashed is not None
            entrants.set_columns(name, merged_columns(own.columns if own else {}, person.columns))
        Teams(store).assign({entrants.named(names[own]): teams.get(own.name, "") for own in newcomers})
        if organiser and own_organiser not in (None, organiser):
            differing.append(_ORGANISER)
        if organiser and (renew or not own_organiser):
            ArenaState(store).set_organiser(organiser)
        copy_own_certificate(first, second)

    notices = [f"{second} accepts the tokens of {count(shared, 'entrant')} of {first}."]
    if organiser and (renew or own_organiser in (None, organiser)):
        notices.append("It accepts the organiser's token too.")
    if differing and renew:
        notices.append(f"Replaced or revoked, as in {first}: {', '.join(differing)}")
    elif differing:
        notices.append(
            f"Left as they are in {second}, though {first} differs (--renew copies them too): "
            + ", ".join(differing)
        )
    if is_repinned:
        notices.append(f"{second} has a new certificate. If it is running with --self-signed, restart it.")
        if stranded := [name for name in holders if name not in differing]:
            notices.append(f"These pin the old one, and need `referee invite --renew`: {', '.join(stranded)}")
    return notices


def _pairs(
    people: Sequence[Person],
    hashes: dict[str, str | None],
    known: Sequence[Person],
    own_hashes: dict[str, str | None],
) -> dict[Person, Person]:
    """Who in the second arena each person of the first is: by their token, or else as in a class list."""
    by_hash = {own_hashes[own.name]: own for own in known if own_hashes[own.name]}
    pairs = {person: by_hash[hashes[person.name]] for person in people if hashes[person.name] in by_hash}
    paired = set(pairs.values())
    rows = {
        replace(person, name=person.own_name or person.name): person
        for person in people
        if person not in pairs
    }
    matching = Matching(list(rows), [own for own in known if own not in paired])
    if matching.doubts:
        advice = "nothing was changed. First give both arenas the same class list, with --list"
        raise InputError(*matching.doubts.values(), advice)
    return pairs | {rows[row]: own for row, own in matching.pairs.items()}
