"""A very small network with every number written on it."""

from mlp.figures.colours import NEGATIVE, POSITIVE
from mlp.lessons.walkthrough import Walkthrough, Weight

XS, YS = (40, 250, 460), (70, 200)


def worked_network(walk: Walkthrough, chosen: Weight, show_gradients: bool) -> str:
    """Lines carry their weight, or its gradient. Circles hold their neuron's output."""
    parts = []
    for layer in range(2):
        for source in range(2):
            for target in range(2):
                weight = Weight(layer, source, target)
                value = walk.value(weight, walk.gradient if show_gradients else None)
                (x0, x1), y0, y1 = XS[layer : layer + 2], YS[source], YS[target]
                along = 0.5 if source == target else 0.3
                parts.append(
                    f'<path d="M{x0} {y0}L{x1} {y1}" '
                    f'stroke-width="{6 if weight == chosen else 1.5}" '
                    f'stroke="{POSITIVE if value > 0 else NEGATIVE}"/>'
                    f'<text x="{x0 + along * (x1 - x0)}" y="{y0 + along * (y1 - y0) + 5}" '
                    f'class="tag">{value:.3f}</text>'
                )
    outputs = walk.inputs[0], walk.trace.activations[0][0], walk.probabilities
    for x, values, letter, title in zip(
        XS, outputs, "xap", ("input", "tanh", "softmax"), strict=True
    ):
        parts.append(f'<text x="{x}" y="14">{title}</text>')
        for number, (y, value) in enumerate(zip(YS, values.tolist(), strict=True)):
            parts.append(
                f'<circle cx="{x}" cy="{y}" r="29"/>'
                f'<text x="{x}" y="{y - 6}">{letter}{"₁₂"[number]}</text>'
                f'<text x="{x}" y="{y + 11}" class="count">{value:.3f}</text>'
            )
    caption = "each weight's gradient" if show_gradients else "the weights"
    return (
        '<svg viewBox="0 0 500 258" role="img" aria-label="The network with its numbers">'
        f'{"".join(parts)}<text x="250" y="252">Lines show {caption}.</text></svg>'
    )
