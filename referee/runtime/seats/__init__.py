"""Seats: what a running match sees of each player, whatever kind of player it is."""
