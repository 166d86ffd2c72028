"""Values from a browser's request, which may be stale or anything at all."""


def whole_number(value: object, below: int) -> int | None:
    """`value`, if it is one of 0, 1 ... below - 1."""
    return value if type(value) is int and 0 <= value < below else None
