"""Draws the generated digits and trains the ready-made network again: `make ready-made`."""

import numpy as np

from mlp.data import styles
from mlp.data.generation import generate
from mlp.runs import ready_made
from mlp.runs.model_file import save
from mlp.training.fit import fit
from mlp.training.plan import Plan
from mlp.training.settings import Settings

SETTINGS = Settings(
    hidden=(512, 256), epochs=100, elastic=0.7, lr=0.25, styles=0.4, device="cpu", threads=1
)

if __name__ == "__main__":
    pixels, labels = generate()
    np.savez_compressed(styles.PATH, pixels=pixels, labels=labels)
    print(f"Training for {SETTINGS.epochs} epochs, which takes a few minutes.")
    model = fit(Plan.start(SETTINGS))
    save(model, ready_made.PATH)
    print(f"Validation accuracy {model.validation_accuracy:.2%}. Saved to {ready_made.PATH}")
