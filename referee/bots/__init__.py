"""What the built-in opponents of all games share. They run as processes of their own, like anyone's bot."""

RANDOM_NAME, RANDOM_TARGET = "random", "referee.bots.random:Random"
