"""Users' names for things, made to fit."""

ENDING = 4  # letters that a shortened name keeps, since long names often differ only there


def shortened(name: str, longest: int = 40) -> str:
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
    return name if len(name) <= longest else f"{name[: longest - ENDING - 1]}…{name[-ENDING:]}"
