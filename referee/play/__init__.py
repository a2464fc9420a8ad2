"""`referee play`: a small web app in which a person plays against bots."""
