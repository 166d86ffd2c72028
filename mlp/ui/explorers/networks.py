"""Explorers of small trained networks."""

import streamlit as st
from torch import Tensor

from mlp.data.mnist import SIDE, mnist, pixel_shuffle
from mlp.data.points import SHAPES
from mlp.figures.lit_network import Neuron, lit_network, neuron_panel
from mlp.figures.pictures import ink_picture
from mlp.figures.plane import plane, regions_picture, trace_over_plane
from mlp.lessons.demonstrations import as_one_layer, one_layer_on, small_reader
from mlp.training.probing import disturb
from mlp.ui.components import live_view, reported
from mlp.ui.live_requests import tapped_neuron


def _choose_digit() -> Tensor:
    return mnist().validation.inputs[st.slider("Which digit", 1, 50, 1) - 1]


def model() -> None:
    reader, pixels = small_reader(), _choose_digit().view(SIDE, SIDE).numpy()
    st.session_state.tapped = reported("model") or st.session_state.get("tapped")
    neuron = tapped_neuron(reader, st.session_state.tapped) or Neuron(0, 0)
    trace = reader.trace(pixels)
    probabilities = trace.scores.softmax(dim=1)[0]
    live_view("figure", key="model", svg=lit_network(reader, pixels, trace, probabilities, neuron))

    panel = neuron_panel(reader, trace, probabilities, neuron)
    (W1, W2), (b1, b2) = reader.network.weights, reader.network.biases
    named = {"x": trace.inputs[0], "W_1": W1, "b_1": b1, "a": trace.inputs[1], "W_2": W2, "b_2": b2}
    shapes = [rf"${name}\!: {'{×}'.join(map(str, value.shape))}$" for name, value in named.items()]
    st.markdown(
        f"**Tap a neuron.** This one's weighted sum is {panel['sum']}, plus a bias of "
        f"{panel['bias']} makes {panel['total']}. "
        f"{panel['function']}: **{panel['activation']}**.\n\n" + " &emsp; ".join(shapes)
    )


def bends() -> None:
    picture, controls = st.columns(2)
    with controls:
        shape = st.selectbox(
            "Points", list(SHAPES), format_func=lambda name: SHAPES[name].label, filter_mode=None
        )
        neurons = st.slider("Hidden neurons", 1, 32, 2)
        has_activation = st.toggle("With an activation (tanh)", True)
        trained = one_layer_on(shape, neurons, "tanh" if has_activation else "linear")
        st.markdown(
            f"Trained just now. Validation accuracy: **{trained.validation_accuracy:.0%}**."
        )
        if not has_activation:
            W, _ = as_one_layer(trained.network)
            rows = r"\\".join("&".join(f"{w:.2f}" for w in row) for row in W.tolist())
            st.markdown("However many neurons there are, the two layers are one matrix:")
            st.latex(rf"W_1 W_2 = \begin{{pmatrix}}{rows}\end{{pmatrix}}")
    with picture:
        regions = regions_picture(trace_over_plane(trained))
        live_view("figure", key="bends", svg=plane(regions, trained.settings.dataset()))


def shuffle() -> None:
    reader, pixels = small_reader(), _choose_digit()
    shift = st.slider("Shift right, in pixels", 0, 8, 6)
    moved = disturb(reader.settings, pixels[None], shift, turn=0, noise=0)[0].round().byte()
    shown = {
        f"Read as {reader.predict(pixels)[0]}": pixels,
        f"Shifted: read as {reader.predict(moved)[0]}": moved,
        "Its pixels shuffled": pixels[pixel_shuffle()],
    }
    pictures = [
        {"label": label, "picture": ink_picture(values.view(SIDE, SIDE).numpy())}
        for label, values in shown.items()
    ]
    live_view("figure", key="shuffle", pictures=pictures)
