"""`MLPClassifier`, in float32."""

import time

from sklearn.neural_network import MLPClassifier

from benchmarks.peers import Result, prepared
from mlp.training.settings import Settings


def classifier(settings: Settings) -> Result:
    """At a constant rate, scored after each epoch."""
    train, validation, test = ((X.numpy(), y.numpy()) for X, y in prepared(settings))
    model = MLPClassifier(
        settings.hidden,
        settings.activation,
        solver="adam" if settings.optimiser == "adam" else "sgd",
        alpha=0,
        batch_size=settings.batch_size,
        learning_rate_init=settings.lr,
        momentum=0.9 * (settings.optimiser == "nesterov"),
        nesterovs_momentum=settings.optimiser == "nesterov",
        random_state=settings.seed,
    )
    started = time.perf_counter()
    for _ in range(settings.epochs):
        model.partial_fit(*train, classes=range(settings.widths[-1]))
        model.score(*validation)
    return Result(time.perf_counter() - started, model.score(*test))
