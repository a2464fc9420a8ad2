"""One match with no I/O: dice, clocks, faults and the record. It is a pure function of seed and answers."""
