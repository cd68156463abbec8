"""From an instructor's idea to a handout: starting a lab, reviewing it and releasing it."""
