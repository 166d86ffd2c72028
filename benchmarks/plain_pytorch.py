"""The peer: `nn.Sequential` and `torch.optim`, with the data as tensors on the device."""

import time
from itertools import pairwise

import torch
from torch import nn

from mlp.data.mnist import mnist
from mlp.training.settings import Settings


def seconds_to_train(settings: Settings) -> float:
    """The same network, batches and optimiser as `settings`, scored after each epoch."""
    device, data = torch.device(settings.device), mnist()
    train, validation = data.train.to(device), data.validation.to(device)
    inputs, validation_inputs = train.inputs / 255, validation.inputs / 255

    layers: list[nn.Module] = []
    for n_in, n_out in pairwise(settings.widths):
        layers += [
            nn.Linear(n_in, n_out),
            {"relu": nn.ReLU, "tanh": nn.Tanh}[settings.activation](),
        ]
    model = nn.Sequential(*layers[:-1]).to(device)
    optimiser: torch.optim.Optimizer
    if settings.optimiser == "adam":
        optimiser = torch.optim.Adam(model.parameters(), settings.lr, fused=True)
    else:
        nesterov = settings.optimiser == "nesterov"
        optimiser = torch.optim.SGD(
            model.parameters(), settings.lr, 0.9 * nesterov, nesterov=nesterov, fused=True
        )

    started, accuracy = time.perf_counter(), 0.0
    for _ in range(settings.epochs):
        order = torch.randperm(len(train), device=device)
        batches = (part[order].split(settings.batch_size) for part in (inputs, train.labels))
        for X, labels in zip(*batches, strict=True):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(X), labels).backward()
            optimiser.step()
        with torch.no_grad():
            right = model(validation_inputs).argmax(dim=1) == validation.labels
            accuracy = right.float().mean().item()  # which also waits for the device
    assert accuracy > 0.8, "the peer must really learn"
    return time.perf_counter() - started
