"""OpenSpiel's games, as `openspiel:NAME`. docs/openspiel.md describes them."""
