"""JAX with optax: each epoch is one jitted scan over its batches."""

import time
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import optax

from benchmarks.peers import Result, prepared
from mlp.training.plan import WARMUP_SHARE
from mlp.training.settings import Settings

jax.config.update("jax_default_matmul_precision", "highest")  # or a GPU would round to TF32


def scan(settings: Settings, counts_compiling: bool = False) -> Result:
    """It leaves out each epoch's last, short batch, as a scan must."""
    train, validation, test = ((jnp.asarray(X), jnp.asarray(y)) for X, y in prepared(settings))
    steps, activation = len(train[1]) // settings.batch_size, getattr(jax.nn, settings.activation)
    optimiser = _optimiser(settings, steps * settings.epochs)

    def scores(parameters: Any, X: Any) -> Any:
        for W, b in parameters[:-1]:
            X = activation(X @ W + b)
        return X @ parameters[-1][0] + parameters[-1][1]

    def loss(parameters: Any, X: Any, labels: Any) -> Any:
        one_hot = jax.nn.one_hot(labels, settings.widths[-1])
        targets = optax.smooth_labels(one_hot, settings.label_smoothing)
        return optax.softmax_cross_entropy(scores(parameters, X), targets).mean()

    @jax.jit
    def epoch(state: Any, key: Any, X: Any, labels: Any) -> Any:
        def step(state: Any, rows: Any) -> Any:
            parameters, memory = state
            gradient = jax.grad(loss)(parameters, X[rows], labels[rows])
            updates, memory = optimiser.update(gradient, memory)
            return (optax.apply_updates(parameters, updates), memory), None

        order = jax.random.permutation(key, len(labels))[: steps * settings.batch_size]
        return jax.lax.scan(step, state, order.reshape(steps, -1))[0]

    @jax.jit
    def accuracy(parameters: Any, X: Any, labels: Any) -> Any:
        return (scores(parameters, X).argmax(axis=1) == labels).mean()

    keys = iter(jax.random.split(jax.random.key(settings.seed), settings.epochs + 20))
    glorot = jax.nn.initializers.variance_scaling(settings.init_scale**2, "fan_avg", "uniform")
    first = [
        (glorot(next(keys), shape), jnp.zeros(shape[1])) for shape in pairwise(settings.widths)
    ]
    state = jax.block_until_ready((first, optimiser.init(first)))
    if not counts_compiling:
        float(accuracy(epoch(state, next(keys), *train)[0], *validation))

    started = time.perf_counter()
    for _ in range(settings.epochs):
        state = epoch(state, next(keys), *train)
        float(accuracy(state[0], *validation))
    return Result(time.perf_counter() - started, float(accuracy(state[0], *test)))


def _optimiser(settings: Settings, steps: int) -> Any:
    rate: Any = settings.lr
    if settings.schedule != "constant":
        warmup = round(WARMUP_SHARE * steps)
        parts = (
            optax.linear_schedule(0, rate, warmup),
            optax.linear_schedule(rate, 0, steps - warmup),
        )
        rate = optax.join_schedules(parts, [warmup])
    if settings.optimiser == "adam":
        return optax.adam(rate)
    return (
        optax.sgd(rate, 0.9, nesterov=True) if settings.optimiser == "nesterov" else optax.sgd(rate)
    )
