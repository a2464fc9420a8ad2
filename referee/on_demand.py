"""Lets a package offer a name without importing its module until a program uses that name."""

import sys
from collections.abc import Mapping
from importlib import import_module


def offer_on_demand(package: str, modules: Mapping[str, str]) -> None:
    """`modules` gives the module that holds each name."""
    names = vars(sys.modules[package])

    def find(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        names[name] = getattr(import_module(modules[name]), name)
        return names[name]

    names.update(__getattr__=find, __dir__=lambda: sorted({*names, *modules}))
