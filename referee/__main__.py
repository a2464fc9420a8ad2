"""Lets `python -m referee` stand for the `referee` command."""

from referee.cli import main

if __name__ == "__main__":
    main()
