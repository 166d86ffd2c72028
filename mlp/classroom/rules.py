"""What the teacher has decided. It is stored, so that a restart changes nothing."""

import json
import secrets
from dataclasses import asdict, dataclass, field

from mlp.runs.database import transaction
from mlp.training.presets import settings_of_link
from mlp.training.settings import Settings

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look like another
CODE_LENGTH = 6

Link = dict[str, str]


def new_code(length: int = CODE_LENGTH) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


@dataclass(frozen=True)
class Rules:
    code: str = field(default_factory=new_code)
    is_open: bool = True  # to new students
    has_ended: bool = False
    is_paused: bool = False
    hides_names: bool = False
    reveals_test: bool = False

    handout: Link = field(default_factory=lambda: {"preset": "quick"})
    locked: list[str] = field(default_factory=list)  # settings that are held to the handout's

    # Where everyone was last sent. Each new summons has a higher number.
    summons: int = 0
    page: str = ""
    lesson: str = ""
    brings_handout: bool = False

    tallied: str = ""  # the lesson whose guesses are shown

    pooled: str = ""  # the setting of which each student has their own value
    pool_base: Link = field(default_factory=dict)  # the rest of their settings
    pool_values: dict[str, str] = field(default_factory=dict)  # by student
    is_pooling: bool = False

    projected: str = "join"  # or board, pool, guesses, wall, or run
    projected_run: list[str] = field(default_factory=list)  # its owner and its id
    reader: str = "ready-made"  # the teacher's network that reads the class's handwriting

    @property
    def settings(self) -> Settings:
        return settings_of_link(self.handout)


def read_rules() -> Rules:
    with transaction() as database:
        row = database.execute("SELECT rules FROM class").fetchone()
    if row:
        return Rules(**json.loads(row[0]))
    write_rules(rules := Rules())
    return rules


def write_rules(rules: Rules) -> None:
    with transaction() as database:
        database.execute("INSERT OR REPLACE INTO class VALUES (1, ?)", (json.dumps(asdict(rules)),))
