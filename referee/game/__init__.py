"""What every game has in common: the contract that it implements, and the list of installed games."""
