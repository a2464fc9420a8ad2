"""The built-in opponents. They run as processes of their own, on the SDK, like anyone's bot."""

VERSIONS = {"random": 1, "greedy": 1, "search": 1}
"""A version stands for the bot's content in a match's key. It must rise whenever the bot plays otherwise."""
