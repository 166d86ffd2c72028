import time

from mlp.runs.run import Status
from mlp.training.settings import Settings
from mlp.training.trainer import Trainer


def small(**changes):
    """A run of 48 steps, the last of each epoch with a short batch."""
    base = {"hidden": (24, 16), "train_size": 1000, "batch_size": 64, "epochs": 3, "styles": 0}
    base |= {"device": "cpu"}
    return Settings(**base | changes)


def train_in_slices(plan, stops=()):
    """The last checkpoint, using a new trainer after each of `stops`."""
    checkpoint = None
    with plan.hardware.in_use():
        for until in (*stops, plan.total_steps):
            trainer = Trainer(plan)
            if checkpoint:
                trainer.restore(checkpoint)
            trainer.advance(until)
            checkpoint = trainer.checkpoint()
    return checkpoint


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return result


def settled(run):
    wait_until(lambda: run.status is not Status.TRAINING and not run.busy)
    return run
