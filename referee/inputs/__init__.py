"""Reading what people type and save, and telling them what is wrong with it."""
