"""The way in of `referee prompt`."""

from referee.authoring.prompts import request_at

__all__ = ["request_at"]
