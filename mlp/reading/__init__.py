"""From handwriting to the 28 × 28 pictures that a network reads."""
