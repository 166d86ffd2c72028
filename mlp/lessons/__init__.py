"""Lessons: their file format, their experiments, and the maths that they step through."""
