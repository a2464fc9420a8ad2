"""The static site and the replay viewer. They work from disk, with no outside request and no build step."""
