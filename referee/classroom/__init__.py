"""Class lists, platforms' downloads, telling who is who in them, and grade sheets.

What each platform's files look like is in `inputs/platforms.toml`.
"""
