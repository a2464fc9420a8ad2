"""The way in of `referee verify`. It is apart from `_records.py` so that it loads nothing of the site."""

from referee.match.replay import MismatchError
from referee.report.verify_outputs import verify_path

__all__ = ["MismatchError", "verify_path"]
