"""`nn.Sequential` and `torch.optim`: with tensors in memory, and as the textbook loop."""

import time
from itertools import count, pairwise

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset

from benchmarks.peers import Result, prepared
from mlp.training.plan import Plan
from mlp.training.settings import Settings

MOST_TEXTBOOK_EPOCHS = 60


def plain(settings: Settings) -> Result:
    """The same network, batches and optimiser as `settings`, scored after each epoch."""
    plan, device = Plan.start(settings), torch.device(settings.device)
    (inputs, labels), validation, test = (
        (X.to(device), y.to(device)) for X, y in prepared(settings)
    )
    model = _network(settings)
    for layer in list(model)[::2]:
        nn.init.xavier_uniform_(layer.get_parameter("weight"), settings.init_scale)
        nn.init.zeros_(layer.get_parameter("bias"))
    optimiser = _optimiser(model.to(device), settings)
    schedule = None
    if settings.schedule != "constant":
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda s: plan.rate(s) / settings.lr
        )
    loss = nn.CrossEntropyLoss(label_smoothing=settings.label_smoothing)

    started = time.perf_counter()
    for _ in range(settings.epochs):
        for rows in torch.randperm(len(labels), device=device).split(settings.batch_size):
            optimiser.zero_grad()
            loss(model(inputs.index_select(0, rows)), labels[rows]).backward()
            optimiser.step()
            if schedule:
                schedule.step()
        _accuracy(model, *validation)  # which also waits for the device
    return Result(time.perf_counter() - started, _accuracy(model, *test))


def textbook(settings: Settings, target: float) -> Result:
    """The same layers, a `DataLoader` and Adam's defaults, until the test accuracy is reached."""
    data = settings.dataset()
    loader = DataLoader(TensorDataset(data.train.inputs / 255, data.train.labels), 64, shuffle=True)
    test, model = (data.test.inputs / 255, data.test.labels), _network(settings)
    optimiser, started = torch.optim.Adam(model.parameters()), time.perf_counter()
    for epoch in count(1):
        for inputs, labels in loader:
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(inputs), labels).backward()
            optimiser.step()
        if (accuracy := _accuracy(model, *test)) >= target or epoch == MOST_TEXTBOOK_EPOCHS:
            break
    return Result(time.perf_counter() - started, accuracy)


def _network(settings: Settings) -> nn.Sequential:
    torch.manual_seed(settings.seed)
    activation = {"relu": nn.ReLU, "tanh": nn.Tanh}[settings.activation]
    layers = [
        each for sizes in pairwise(settings.widths) for each in (nn.Linear(*sizes), activation())
    ]
    return nn.Sequential(*layers[:-1])


def _optimiser(model: nn.Module, settings: Settings) -> torch.optim.Optimizer:
    if settings.optimiser == "adam":
        return torch.optim.Adam(model.parameters(), settings.lr, fused=True)
    nesterov = settings.optimiser == "nesterov"
    return torch.optim.SGD(
        model.parameters(), settings.lr, 0.9 * nesterov, nesterov=nesterov, fused=True
    )


@torch.no_grad()
def _accuracy(model: nn.Module, inputs: Tensor, labels: Tensor) -> float:
    return float((model(inputs).argmax(dim=1) == labels).float().mean())
