"""Runs a bot under a debugger, a profiler or another tool of its author's, for `referee rerun --under`."""
