"""A made-up class, to see the whole course at work."""
