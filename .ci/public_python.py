"""Lists the changes to the public Python that would break a user's program, and exits with 1 if there is one.

Usage: public_python.py OLD NEW, where each is a folder that holds the package `referee`.

griffe reads the code and compares the signatures. This script pairs the old and new objects itself, because
griffe's own walk skips an object that has become a re-export, and a re-export that leads nowhere.
"""

import sys

import griffe

PUBLIC_PACKAGES = ("api", "game", "pettingzoo", "sdk", "v1")

INTENDED = {"referee.api.compare_bots(by): Parameter default was changed"}
"""The changes since the last release that users gain from. CHANGELOG.md has the upgrade step of each."""


def breaking_changes(old_folder, new_folder):
    old, new = (
        griffe.load("referee", search_paths=[folder], try_relative_path=False, allow_inspection=False)
        for folder in (old_folder, new_folder)
    )
    for package in PUBLIC_PACKAGES:
        if package in old.members:
            yield from compare(f"referee.{package}", old.members[package], new.members.get(package))


def compare(name, old, new):
    """`name` is what a user's program calls the object, wherever it is defined."""
    if new is None:
        yield f"{name}: was removed"
        return
    old, new = definition(old), definition(new)
    if old is None:  # it came from another library, so there is nothing to compare
        return
    if new is None:
        yield f"{name}: is imported from a place that does not define it"
    elif old.kind != new.kind:
        yield f"{name}: changed from {old.kind.value} to {new.kind.value}"
    elif old.is_function:
        yield from compare_signatures(name, old, new)
    elif old.is_module or old.is_class:
        old_fields = tuple_fields(old)
        if tuple_fields(new)[: len(old_fields)] != old_fields:
            yield f"{name}: is no longer a named tuple that starts with {', '.join(old_fields)}"
        for key, member in old.all_members.items():
            is_inner_module = name == "referee.game" and not member.is_alias and member.is_module
            if member.is_public and not is_inner_module:
                yield from compare(f"{name}.{key}", member, new.all_members.get(key))


def definition(member):
    """Follows re-exports and inheritance to the object itself. Gives None if that is not in `referee`."""
    try:
        return member.final_target if member.is_alias else member
    except (griffe.AliasResolutionError, griffe.CyclicAliasError):
        return None


def tuple_fields(owner):
    """The fields of a named tuple, whose order matters. Anything else has none."""
    if not (owner.is_class and any(str(base).endswith("NamedTuple") for base in owner.bases)):
        return []
    return [key for key, member in owner.attributes.items() if "property" not in member.labels]


def compare_signatures(name, old, new):
    for change in griffe.find_breaking_changes(module_of(old), module_of(new)):
        parameter = change.old_value or change.new_value
        detail = f"({parameter.name})" if isinstance(parameter, griffe.Parameter) else ""
        yield f"{name}{detail}: {change.kind.value}"


def module_of(function):
    """A module with only this function in it, since griffe compares modules."""
    module = griffe.Module("module")
    function.public = True
    module.members["function"] = function
    return module


if __name__ == "__main__":
    changes = [change for change in breaking_changes(*sys.argv[1:]) if change not in INTENDED]
    for change in changes:
        print(change)
    sys.exit(1 if changes else 0)
