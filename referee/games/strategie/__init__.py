"""Jeu de stratégie: armies of hidden pieces fight across a river for each other's flags."""
