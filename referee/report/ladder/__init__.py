"""Publishing a ladder from running sums, in a time that does not depend on its number of matches."""
