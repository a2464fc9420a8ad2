"""Class lists: reading the files that schools export, and telling which row is which student."""
