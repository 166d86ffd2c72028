"""Explorers of one function at a time."""

import streamlit as st
import torch

from mlp.figures.teaching import activation_figure, descent_figure, signal_figure, softmax_figure
from mlp.lessons import demonstrations
from mlp.network.activations import ACTIVATIONS
from mlp.network.propagation import negative_log_likelihood
from mlp.ui.components import live_view

DESCENT_STEPS = 10


def choose_activation(first: str) -> str:
    return st.segmented_control(
        "Activation",
        list(ACTIVATIONS),
        default=first,
        required=True,
        format_func=lambda name: ACTIVATIONS[name].label,
        wrap=True,
    )


def activations() -> None:
    activation = ACTIVATIONS[choose_activation("tanh")]
    at = st.slider("Move the point: z", -5.0, 5.0, 0.8, 0.1)
    live_view("figure", key="activations", chart=activation_figure(activation, at))
    z = torch.tensor([at])
    a = activation.function(z)
    slope = activation.derivative(z, a).item()
    flat = " It is flat here, so almost no gradient gets through." if abs(slope) < 0.05 else ""
    st.markdown(f"f({at:g}) = **{a.item():.3f}**, and the slope is **{slope:.3f}**.{flat}")


def softmax() -> None:
    names, firsts = ("3", "5", "8"), (2.0, 1.0, -1.0)
    scores = torch.tensor(
        [
            [
                column.slider(f"Score for {name}", -5.0, 5.0, first, 0.1)
                for column, name, first in zip(st.columns(3), names, firsts, strict=True)
            ]
        ]
    )
    true = names.index(
        st.segmented_control("The digit really is", names, default="5", required=True)
    )
    probabilities = scores.softmax(dim=1)[0]
    live_view("figure", key="softmax", chart=softmax_figure(names, probabilities.tolist(), true))
    loss = negative_log_likelihood(scores, torch.tensor([true])).item()
    pushes = ", ".join(f"{push:+.2f}" for push in probabilities - torch.eye(3)[true])
    st.markdown(
        f"Loss = −log {probabilities[true]:.3f} = **{loss:.3f}**. "
        f"Its gradient by the three scores is {pushes}."
    )


def descent() -> None:
    rate = st.select_slider("Learning rate", [0.03, 0.1, 0.3, 1, 2, 4, 8, 12], 0.1)
    path = demonstrations.descend(2.0, float(rate), DESCENT_STEPS)

    def with_losses(weights: list[float]) -> list[tuple[float, float]]:
        return [(weight, demonstrations.loss_and_slope(weight)[0]) for weight in weights]

    curve, steps = with_losses(torch.linspace(-11, 8, 120).tolist()), with_losses(path)
    lowest = min(loss for _, loss in curve + steps)
    live_view("figure", key="descent", chart=descent_figure(curve, steps))
    st.markdown(
        f"A real loss, with one weight left free. After {DESCENT_STEPS} steps it is "
        f"**{steps[-1][1]:.3f}**, and the lowest possible is {lowest:.3f}."
    )


def initialisation() -> None:
    activation = choose_activation("tanh")
    left, right = st.columns(2)
    rule = left.segmented_control(
        "Rule", ["glorot", "he", "zeros"], default="glorot", required=True, format_func=str.title
    )
    scale = right.select_slider("Times", [0.1, 0.25, 0.5, 1, 2, 4, 10], 1)
    hidden = demonstrations.signals_at_start(activation, rule, float(scale))[:-1]
    live_view("figure", key="initialisation", chart=signal_figure(hidden))
    st.markdown(
        "Real digits go through eight untrained layers, and level lines are the aim. "
        f"Activations go from {hidden[0].activations:.2g} to **{hidden[-1].activations:.2g}**, "
        f"and the first layer's gradients are **{hidden[0].gradients:.2g}**."
    )
