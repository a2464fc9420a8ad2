"""Language models as players: their prompts, their replies, their endpoints, and what they may spend."""
