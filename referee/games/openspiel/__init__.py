"""OpenSpiel's games, as `openspiel:NAME`. docs/game-makers/openspiel.md describes them."""
