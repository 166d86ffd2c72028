import base64
import io
import json
import math
from dataclasses import replace
from xml.etree import ElementTree

import plotly.graph_objects as go
import pytest
import torch
from PIL import Image, ImageColor

import mlp
from mlp.figures.colours import NEGATIVE, POSITIVE
from mlp.figures.curves import accuracy_figure, loss_figure
from mlp.figures.diagram import network_diagram
from mlp.figures.pictures import weight_tiles
from mlp.training.evaluation import Score
from mlp.training.history import History, Point
from mlp.training.settings import SETTINGS
from mlp.ui.controls import PLAYGROUND, TRAIN


@pytest.mark.parametrize("make", [loss_figure, accuracy_figure])
def test_curves_are_valid_plotly_even_after_a_blow_up(quick_model, make):
    blown = History(points=(Point(9999, Score(math.nan, 0.1), Score(math.inf, 0.1), 9),))
    current = quick_model.plan.with_rate(5, 1), quick_model.history + blown
    figure = go.Figure(json.loads(json.dumps(make(current, current), allow_nan=False)))
    assert [list(trace.x) for trace in figure.data[:4]] == [[0, 1, 2]] * 3 + [[1, 2]]


def test_a_tile_shows_one_column_of_weights_in_place():
    W = torch.zeros(784, 2)
    W[3 * 28 + 5, 0], W[20 * 28 + 7, 1] = 1, -2
    content = base64.b64decode(weight_tiles(W).partition(",")[2])
    picture = Image.open(io.BytesIO(content)).convert("RGBA")
    assert picture.getpixel((1 + 5, 1 + 3)) == ImageColor.getcolor(POSITIVE, "RGBA")
    assert picture.getpixel((30 + 7, 1 + 20)) == ImageColor.getcolor(NEGATIVE, "RGBA")
    assert picture.getpixel((2, 2))[3] == 0


def test_the_diagram_shows_every_neuron_of_tiny_and_keeps_names_as_text():
    model = replace(mlp.train("tiny", epochs=1), classes=("<b>", *"123456789"))
    drawing = ElementTree.fromstring(network_diagram(model))
    assert len(drawing.findall("circle")) == 12 + 16 + 16 + 10
    assert "<b>" in [text.text for text in drawing.findall("text")]


def test_every_setting_has_a_control():
    shown = {
        name
        for controls in (TRAIN, PLAYGROUND)
        for names in (controls.front, *controls.folded.values())
        for name in names
    }
    assert shown ^ set(SETTINGS) == {"preset", "points"}  # points are placed on the plane
