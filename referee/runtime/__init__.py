"""Running bots: building them, starting their processes, talking to them and playing their matches."""
