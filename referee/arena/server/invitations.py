"""`referee invite`: giving entrants and the organiser their tokens, and taking them away."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.arena.tls import own_certificate
from referee.classroom.match_file import offer_file, read_pairs
from referee.classroom.matching import Matching
from referee.classroom.people import Person, describe, is_short_number, new_names
from referee.classroom.reading import ClassList
from referee.inputs.errors import InputError
from referee.inputs.text import count
from referee.inputs.values import fold, quote
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrant, Entrants, new_secret, token_hash
from referee.store.opening import open_store
from referee.store.teams import Teams
from referee.store.tokens import organiser_hash


class Invitation(NamedTuple):
    """A new token, and the row of the class list that it is for."""

    name: str
    token: str
    columns: Mapping[str, str]


def invite_entrant(folder: Path, name: str, renew: bool) -> str:
    """A token is a secret, a dot, and the pin of the arena's own certificate."""
    with open_store(folder, create=True) as store, store.transaction():
        entrants = Entrants(store)
        known = [Person.of(listed) for listed in entrants.listed()]
        meant = [own.name for own in known if fold(name) == fold(own.name)]
        meant = meant or [own.name for own in known if fold(name) in _other_names(own)]
        if len(meant) > 1:
            raise InputError(f"{quote(name)} could be {' or '.join(map(quote, meant))}; give one")
        name = meant[0] if meant else name
        if entrants.is_invited(name) and not renew:
            raise InputError(f"{name} has a token already; --renew replaces it")
        return f"{entrants.invite(name)}.{own_certificate(folder).pin}"


def invite_class(
    folder: Path, class_list: ClassList, match_file: Path | None, renew: bool, in_teams: bool
) -> tuple[list[Invitation], list[str]]:
    """The new tokens, and notices about the teams and the students who were invited before."""
    with open_store(folder, create=True) as store, store.transaction():
        entrants, pin = Entrants(store), own_certificate(folder).pin
        known = [Person.of(listed) for listed in entrants.listed()]
        students, pairs = class_list.students, _certain_pairs(class_list, known, match_file)
        newcomers = [student for student in students if student not in pairs]
        names = dict(zip(newcomers, new_names(newcomers, students, (own.name for own in known)), strict=True))
        revoked = {own.entrant.name for own in entrants.listed() if own.is_revoked}
        invitations, kept, still_revoked, notices, groups = [], [], [], [], {}
        for student in students:
            own = pairs.get(student)
            name = own.name if own else names[student]
            if own and fold(student.name) not in (fold(own.name), fold(own.own_name)):
                notices.append(f"{describe(student)} is the entrant {quote(name)}.")
            elif not own and name != student.name:
                notices.append(f"{quote(student.name)} shares a name, and is invited as {quote(name)}.")
            if name in revoked:
                still_revoked.append(name)
            elif entrants.is_invited(name) and not renew:
                kept.append(name)
            else:
                invitations.append(Invitation(name, f"{entrants.invite(name)}.{pin}", student.columns))
            entrants.set_columns(name, merged_columns(own.columns if own else {}, student.columns))
            if in_teams or not own:
                groups[entrants.named(name)] = student.group
        notices += _form_teams(Teams(store), groups) if in_teams else _join_teams(Teams(store), groups)
    if still_revoked:
        notices.append(f"These stay revoked, until you invite them by name: {', '.join(still_revoked)}")
    if kept:
        notices.append(f"These keep the tokens that they have: {', '.join(kept)}")
    return invitations, notices


def _form_teams(teams: Teams, groups: Mapping[Entrant, str]) -> list[str]:
    if not any(groups.values()):
        raise InputError("--teams: the list has no column of teams; name it with --group-column")
    teams.assign(groups)
    sizes = Counter(teams.names().values()).values()
    return [f"{count(len(sizes), 'team')}, of up to {max(sizes)}. A team shares its bots and its grade."]


def _join_teams(teams: Teams, groups: Mapping[Entrant, str]) -> list[str]:
    """Newcomers join the teams that exist. No team is formed unasked, since a group may be a whole class."""
    existing = set(map(fold, teams.names().values()))
    joining = {entrant: group for entrant, group in groups.items() if fold(group) in existing}
    teams.assign(joining)
    notices = [f"{entrant.name} joins the team {quote(team)}." for entrant, team in joining.items()]
    if any(group for entrant, group in groups.items() if entrant not in joining):
        notices.append("The list has groups. To have the members of each share one bot, add --teams.")
    return notices


def _certain_pairs(
    class_list: ClassList, known: Sequence[Person], match_file: Path | None
) -> dict[Person, Person]:
    by_hand = read_pairs(match_file, class_list.students, known) if match_file else {}
    matching = Matching(class_list.students, known, by_hand)
    if matching.doubts:
        advice = offer_file(class_list, by_hand, matching.candidates)
        raise InputError(*matching.doubts.values(), f"nothing was changed. {advice}")
    return matching.pairs


def merged_columns(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """A later list adds columns and changes cells, but erases none."""
    return {**old, **{heading: cell or old.get(heading, "") for heading, cell in new.items()}}


def revoke_entrant(folder: Path, typed: str) -> str:
    with open_store(folder) as store, store.transaction():
        name = Entrants(store).named(typed).name
        Entrants(store).revoke(name)
    return name


def revoke_class(folder: Path, class_list: ClassList, match_file: Path | None) -> list[str]:
    with open_store(folder) as store, store.transaction():
        entrants = Entrants(store)
        known = [Person.of(listed) for listed in entrants.listed()]
        students, pairs = class_list.students, _certain_pairs(class_list, known, match_file)
        if unknown := [student for student in students if student not in pairs]:
            raise InputError(*(f"nobody named {describe(student)} was invited" for student in unknown))
        for own in pairs.values():
            entrants.revoke(own.name)
    return [pairs[student].name for student in students]


def invite_organiser(folder: Path, renew: bool) -> str:
    with open_store(folder, create=True) as store, store.transaction():
        if organiser_hash(store) and not renew:
            raise InputError("the organiser has a token already; --renew replaces it")
        secret = new_secret()
        ArenaState(store).set_organiser(token_hash(secret))
        return f"{secret}.{own_certificate(folder).pin}"


def revoke_organiser(folder: Path) -> None:
    with open_store(folder) as store, store.transaction():
        if not organiser_hash(store):
            raise InputError("the organiser has no token")
        ArenaState(store).set_organiser(None)


def _other_names(own: Person) -> set[str]:
    """Its name without a number, and its numbers and emails, but no number of a row."""
    return {fold(own.own_name), *(fold(cell) for cell in own.ids.values() if not is_short_number(cell))}
