"""One training step, a stage at a time, on a tiny network or on the reader's own drawing."""

import re

import streamlit as st
import torch

from mlp.data.framing import Mark, frame
from mlp.errors import LabError
from mlp.figures.pictures import ink_picture, signed_picture
from mlp.figures.worked_network import worked_network
from mlp.lessons.demonstrations import small_reader
from mlp.lessons.walkthrough import NUDGE, Walkthrough, Weight, tiny_network
from mlp.reading.strokes import page_of_strokes
from mlp.ui.components import live_view, show_problem

TINY, DRAWING = "A tiny network", "Your drawing"
STAGES = ("Forward", "Loss", "Chain rule", "Check", "Update")
RATES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)

state = st.session_state


def backpropagation() -> None:
    subject = st.segmented_control("Follow", [TINY, DRAWING], default=TINY, required=True)
    start = _tiny() if subject == TINY else _drawing()
    if start is None:
        return
    rates = state.setdefault(f"steps taken {subject}", [])  # replayed, so undo is dropping one
    walks = [start]
    for rate in rates:
        walks.append(walks[-1].after_step(rate))
    walk = walks[-1]

    weight = _choose_weight(start)
    stage = st.segmented_control("Stage", STAGES, default=STAGES[0], required=True, wrap=True)
    if subject == TINY:
        svg = worked_network(walk, weight, show_gradients=stage in ("Chain rule", "Check"))
        live_view("figure", key="worked", svg=svg)
    else:
        live_view("figure", key="worked pictures", pictures=_pictures(walk, weight))
    if stage == "Update":
        _update(walks, weight, rates)
    else:
        dict(zip(STAGES, (_forward, _loss, _chain_rule, _check), strict=False))[stage](walk, weight)


def _tiny() -> Walkthrough:
    return Walkthrough(tiny_network(), torch.tensor([[1.0, -0.5]], dtype=torch.float64), label=1)


def _drawing() -> Walkthrough | None:
    pad, beside = st.columns(2)
    with pad:
        if (strokes := live_view("sketch", strokes=state.get("sketched", []))) is not None:
            state.sketched, state[f"steps taken {DRAWING}"] = strokes, []
    label = beside.selectbox(
        "It is a", range(10), None, placeholder="As it reads", filter_mode=None
    )
    try:
        marks = page_of_strokes(state.get("sketched", [])).marks
    except LabError as error:
        show_problem(str(error))
        return None
    if not marks:
        beside.markdown("Draw one digit. A 784-16-10 network will learn from it.")
        return None
    reader, state.framed = small_reader(), frame(Mark.joining(marks))
    inputs = reader.scaling(torch.tensor(state.framed).view(1, -1)).double()
    label = int(reader.predict(state.framed)[0]) if label is None else label
    return Walkthrough(reader.network.holding(reader.network.parameters.double()), inputs, label)


def _choose_weight(walk: Walkthrough) -> Weight:
    with st.container(horizontal=True, wrap=False):
        layer = st.selectbox("Weight in layer", [1, 2], filter_mode=None) - 1
        first, (n_in, n_out) = walk.steepest_weight(layer), walk.network.weights[layer].shape
        lowest = _first_name(walk, layer)
        source = st.number_input("from", 1, n_in, first.source + 1) - 1
        target = st.number_input("to", lowest, n_out - 1 + lowest, first.target + lowest) - lowest
    return Weight(layer, source, target)


def _first_name(walk: Walkthrough, layer: int) -> int:
    """Neurons count from 1, but the outputs for digits go by their digit."""
    return 0 if layer == 1 and walk.network.widths[-1] == 10 else 1


def _pictures(walk: Walkthrough, weight: Weight) -> list[dict[str, str]]:
    neuron = weight.target if weight.layer == 0 else weight.source
    weights, gradients = (n.weights[0][:, neuron].float() for n in (walk.network, walk.gradient))
    return [
        {"label": "The input", "picture": ink_picture(state.framed)},
        {"label": f"Hidden neuron {neuron + 1}'s weights", "picture": signed_picture(weights)},
        {"label": "Their gradients", "picture": signed_picture(gradients)},
    ]


def _forward(walk: Walkthrough, weight: Weight) -> None:
    layer, _, target = weight
    name = target + _first_name(walk, layer)
    inputs, weights = walk.trace.inputs[layer][0], walk.network.weights[layer][:, target]
    terms = [rf"{_n(x)} \cdot {_n(w)}" for x, w in zip(inputs[:2], weights[:2], strict=True)]
    terms += [r"\dots"] * (len(inputs) > 2) + [_n(walk.network.biases[layer][target])]
    z = float(walk.trace.sums[layer][0, target])
    st.markdown("The chosen weight's neuron multiplies, adds its bias, and applies its function.")
    if layer == 0:
        result = rf"a_{{{name}}} = \tanh {_n(z)} = {walk.trace.activations[0][0, target]:.4g}"
    else:
        total = walk.trace.scores.exp().sum()
        result = rf"p_{{{name}}} = e^{{{z:.4g}}} / {total:.4g} = {walk.probabilities[target]:.4g}"
    _lines(rf"z = {' + '.join(terms)} = {z:.4g}", result)


def _loss(walk: Walkthrough, weight: Weight) -> None:
    name = walk.label + _first_name(walk, 1)
    st.markdown(f"The true class is {name}. The less probability it got, the larger the loss.")
    _lines(
        rf"L = -\log p_{{{name}}} = -\log {walk.probabilities[walk.label]:.4g} = {walk.loss:.4g}"
    )


def _chain_rule(walk: Walkthrough, weight: Weight) -> None:
    chain, by_sum = walk.chain(weight), r"\partial L / \partial z"
    if chain.slope is None:
        got, wanted = walk.probabilities[weight.target], int(weight.target == walk.label)
        st.markdown("At the output, the blame is the probability given minus the one wanted.")
        first = [rf"{by_sum} = p - y = {got:.4g} - {wanted} = {chain.by_sum:.4g}"]
    else:
        st.markdown(
            "The outputs' blame flows back through their weights, then through tanh's slope."
        )
        largest = sorted(chain.onward, key=lambda pair: -abs(pair[0] * pair[1]))[:2]
        terms = [rf"{_n(w)} \cdot {_n(blame)}" for w, blame in largest]
        terms += [r"\dots"] * (len(chain.onward) > 2)
        total = sum(w * blame for w, blame in chain.onward)
        first = [
            rf"\partial L / \partial a = {' + '.join(terms)} = {total:.4g}",
            rf"{by_sum} = {total:.4g} \cdot (1 - a^2) "
            rf"= {total:.4g} \cdot {chain.slope:.4g} = {chain.by_sum:.4g}",
        ]
    gradient = walk.value(weight, walk.gradient)
    last = rf"\text{{input}} \cdot {by_sum} = {_n(chain.input)} \cdot {_n(chain.by_sum)}"
    _lines(*first, rf"\partial L / \partial w = {last} = \mathbf{{{gradient:.4g}}}")


def _check(walk: Walkthrough, weight: Weight) -> None:
    up, down = (walk.loss_if_nudged(weight, by) for by in (NUDGE, -NUDGE))
    st.markdown(f"No calculus: nudge the weight up and down by {NUDGE:.5f}, and measure the loss.")
    _lines(
        rf"\frac{{{up:.10f} - {down:.10f}}}{{{2 * NUDGE:.5f}}} "
        rf"= \mathbf{{{(up - down) / (2 * NUDGE):.4g}}}",
        rf"\text{{backpropagation gave }} \mathbf{{{walk.value(weight, walk.gradient):.4g}}}",
    )


def _update(walks: list[Walkthrough], weight: Weight, rates: list[float]) -> None:
    walk = walks[-1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rate = st.select_slider("Learning rate", RATES, 0.1 if walk.inputs.numel() == 2 else 0.003)
        st.button("Take the step", type="primary", on_click=rates.append, args=(rate,))
        st.button("Undo", on_click=_undo, args=(rates,), disabled=not rates)
    old, gradient, new = (
        walk.value(weight),
        walk.value(weight, walk.gradient),
        walk.after_step(rate),
    )
    _lines(rf"w \leftarrow {old:.4g} - {rate:g} \cdot {_n(gradient)} = {new.value(weight):.4g}")
    losses = " → ".join(f"{each.loss:.4g}" for each in walks[-6:])
    st.markdown(f"Every weight and bias moves by its own gradient. Loss: **{losses}**")


def _undo(rates: list[float]) -> None:
    del rates[-1:]


def _lines(*lines: str) -> None:
    text = re.sub(
        r"(?<=\d)e([+-]\d+)", lambda m: rf"{{\times}}10^{{{int(m[1])}}}", r"\\".join(lines)
    )
    st.latex(r"\begin{gathered}" + text + r"\end{gathered}")


def _n(value: float | torch.Tensor) -> str:
    return f"({value:.3g})" if value < 0 else f"{value:.3g}"
