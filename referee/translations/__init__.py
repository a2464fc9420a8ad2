"""What people read, in each language: the words of the `pages/`, and the referee's `messages/`."""
