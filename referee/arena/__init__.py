"""The hosted service: entrants, submissions, the ladder and the live pages."""
