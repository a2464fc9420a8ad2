"""Stubs generated from proto/referee/v1 by `make stubs`."""
