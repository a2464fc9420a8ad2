"""What the built-in opponents of all games share. They run as processes of their own, like anyone's bot."""
