"""Jeu de l'épervier: attackers cross the board on two dice while the hawk hunts them."""
