"""Measures the grader against its targets. Run `python -m benchmarks --help`."""
