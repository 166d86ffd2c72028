"""Look inside any run, at any moment of its training."""

from mlp.ui import session
from mlp.ui.components import live_view
from mlp.ui.pickers import choose
from mlp.ui.subjects import subject_names

names = subject_names(session.lab(), session.owner())
picker = f"subject {next(iter(names))}"  # a new run becomes the choice
about = "Which run to look inside. It is only read, never changed."
subject = choose("Network", names, picker, help=about, width=420)
live_view("inspect", subject=subject, state=" ".join(names))
