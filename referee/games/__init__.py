"""The games that come with the referee. Nothing imports them: they register like anyone's game."""
