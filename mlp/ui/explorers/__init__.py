"""The part of a lesson that the reader plays with. A lesson's file names one of these."""

from mlp.ui.explorers.backpropagation import backpropagation
from mlp.ui.explorers.functions import activations, descent, initialisation, softmax
from mlp.ui.explorers.networks import bends, model, shuffle

_ALL = (model, bends, activations, softmax, descent, backpropagation, initialisation, shuffle)
EXPLORERS = {explorer.__name__: explorer for explorer in _ALL}
