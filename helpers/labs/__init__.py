"""The keys: one mark scheme for each lab, and the call that the hidden tests make."""

from course.hidden_test import verify

__all__ = ["verify"]
