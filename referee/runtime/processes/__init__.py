"""Child processes: starting them, watching what they use, and making sure that they end."""
