"""Whether the printed verdicts are right as often as they claim, in games whose truth is known.

Matches are played by the real rules and stored, and the figures are read back from the printed text. Only the
players are made up: each is a table of probabilities, so that its true strength can be worked out exactly.
"""
