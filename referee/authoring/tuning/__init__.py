"""`referee tune`: the search for a bot's best parameters, and the test of what it found."""
