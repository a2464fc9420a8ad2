"""What a game's evaluator says about played matches: the cost of each decision, and the luck of each roll."""
