"""A class on one server: who is in, what the teacher has ruled, and what they do together."""
