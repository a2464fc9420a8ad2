"""What the commands print: matches, standings, comparisons and progress."""
