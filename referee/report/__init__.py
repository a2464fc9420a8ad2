"""Everything that people read: terminal tables, exports and replays."""
