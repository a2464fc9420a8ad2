"""Épervier Arena. `referee.api`, `referee.sdk` and `referee.pettingzoo` are public; the rest may change."""
