"""Bots as processes: finding, building, starting and talking to them."""
