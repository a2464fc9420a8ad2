"""Runs a built-in: `python -m referee.bots NAME`."""

import sys
from importlib import import_module

if __name__ == "__main__":
    name = sys.argv[1]
    getattr(import_module(f"referee.bots.{name}"), name.title())(*sys.argv[2:]).run()
