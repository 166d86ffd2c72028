"""Examples to learn from, as one `Dataset` type."""
