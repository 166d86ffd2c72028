"""Students' guesses in lessons. One is fixed once its student has seen the experiment."""

from collections import Counter

from mlp.runs.database import transaction


def record_guess(student: str, lesson: str, choice: str | None, is_final: bool) -> None:
    with transaction() as database:
        database.execute(
            "INSERT INTO guesses VALUES (?, ?, ?, ?) ON CONFLICT (owner, lesson) DO UPDATE "
            "SET choice = excluded.choice, is_final = excluded.is_final WHERE NOT is_final",
            (student, lesson, choice, is_final),
        )


def guess_of(student: str, lesson: str) -> tuple[str | None, bool]:
    with transaction() as database:
        query = "SELECT choice, is_final FROM guesses WHERE owner = ? AND lesson = ?"
        choice, is_final = database.execute(query, (student, lesson)).fetchone() or (None, False)
    return choice, bool(is_final)


def tally(lesson: str) -> Counter[str]:
    with transaction() as database:
        query = "SELECT choice FROM guesses WHERE lesson = ? AND choice IS NOT NULL"
        return Counter(choice for (choice,) in database.execute(query, (lesson,)))
