"""What people read in a browser: feedback for a student and the report on a class."""
