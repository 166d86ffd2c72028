"""The network that ships with the package. `make ready-made` runs this to train it again."""

from functools import cache
from pathlib import Path

from mlp.data.mnist import mnist
from mlp.runs.model_file import load, save
from mlp.training.fit import fit
from mlp.training.model import Model
from mlp.training.plan import Plan
from mlp.training.settings import Settings

PATH = Path(__file__).with_name("ready_made.safetensors")
SETTINGS = Settings(hidden=(512, 256), epochs=100, elastic=0.7, lr=0.25, device="cpu", threads=1)


@cache
def ready_made() -> Model:
    return load(PATH)


def rebuild() -> None:
    print(f"Training for {SETTINGS.epochs} epochs, which takes a few minutes.")
    model = fit(mnist(), Plan.start(SETTINGS))
    save(model, PATH)
    print(f"Validation {model.validation_accuracy:.2%}, test {model.test_accuracy:.2%}: {PATH}")


if __name__ == "__main__":
    rebuild()
