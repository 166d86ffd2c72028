"""Every setting's name, range, default and help: for widgets, links, flags and model files."""

from dataclasses import dataclass, fields
from functools import cached_property

from mlp.data import catalogue, library
from mlp.data.dataset import Dataset, Kind, Profile
from mlp.data.mnist import TRAINING_EXAMPLES
from mlp.data.points import CLASSES, EXTRA_INPUTS, OWN, REACH, SHAPES, OwnPoints, point_dataset
from mlp.errors import LabError
from mlp.network.activations import ACTIVATIONS
from mlp.network.layers import count_parameters
from mlp.network.optimisers import OPTIMISERS
from mlp.training.kinds import (
    Choice,
    ChoiceOrId,
    Number,
    PointList,
    Setting,
    Several,
    Switch,
    Widths,
    setting,
)

MAX_PARAMETERS = 25_000_000

BUILT_IN_DATA = {name: data.label for name, data in catalogue.BUILT_IN.items()}
POINT_DATA = {name: shape.label for name, shape in SHAPES.items()} | {OWN: "Your own points"}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that decides a run. The defaults are the `default` preset."""

    hidden: tuple[int, ...] = setting(
        (256, 128),
        "Hidden layers",
        Widths(most_layers=8, widest=4096),
        "How many neurons each hidden layer has, such as 256,128, or none for no hidden layer.",
    )
    activation: str = setting(
        "relu",
        "Activation",
        Choice({name: activation.label for name, activation in ACTIVATIONS.items()}),
        "The bend that each hidden neuron applies to its weighted sum.",
    )
    lr: float = setting(
        0.2,
        "Learning rate",
        Number(1e-6, 1000),
        "How far each step moves the weights; you can change it while the network trains.",
    )
    optimiser: str = setting(
        "nesterov",
        "Optimiser",
        Choice({name: optimiser.label for name, optimiser in OPTIMISERS.items()}),
        "The rule that turns a gradient into a change of the weights.",
    )
    schedule: str = setting(
        "warmup-decay",
        "Rate schedule",
        Choice({"warmup-decay": "Warm-up and decay", "constant": "Constant"}),
        "Keep the rate constant, or raise it over the first tenth of the run and lower it to zero.",
    )
    batch_size: int = setting(
        128,
        "Batch size",
        Number(1, 4096, whole=True, step=16),
        "How many examples each step learns from.",
    )
    shuffle: bool = setting(
        True, "Shuffle", Switch(), "Take the examples in a new order in every epoch."
    )
    epochs: int = setting(
        18,
        "Epochs",
        Number(1, 10_000, whole=True),
        "How many times the run goes through the training examples.",
    )
    target_accuracy: float = setting(
        0.0,
        "Target accuracy",
        Number(0, 1, step=0.01),
        "End when an epoch reaches this validation accuracy, such as 0.98; 0 is off.",
    )
    patience: int = setting(
        0,
        "Patience",
        Number(0, 10_000_000, whole=True, step=1000),
        "Stop early and keep the best weights after this many steps, or twice as many as the "
        "last real improvement took if that is more; 0 is off.",
    )
    init: str = setting(
        "glorot",
        "Initial weights",
        Choice({"glorot": "Glorot", "he": "He", "zeros": "All zeros"}),
        "The rule for the size of the random weights that the network starts from.",
    )
    init_scale: float = setting(
        0.5,
        "Initial weight scale",
        Number(0.001, 100, step=0.5),
        "Multiplies the starting weights.",
    )
    zero_output: bool = setting(
        False,
        "Output layer starts at zero",
        Switch(),
        "Start with every class equally likely, whatever the input.",
    )
    seed: int = setting(
        0,
        "Seed",
        Number(0, 2**31 - 1, whole=True),
        "Picks all the random numbers: the same seed and settings give the same network.",
    )
    l1: float = setting(
        0.0,
        "L1 penalty",
        Number(0, 1, step=0.00001),
        "Adds this times the sum of the weights' sizes to the loss, which drives many to zero.",
    )
    l2: float = setting(
        0.0,
        "L2 penalty",
        Number(0, 1, step=0.0001),
        "Adds this times the sum of the squared weights to the loss, which keeps them small.",
    )
    dropout: float = setting(
        0.0,
        "Dropout",
        Number(0, 0.9, step=0.1),
        "The share of hidden neurons switched off at random for each training example.",
    )
    label_smoothing: float = setting(
        0.1,
        "Label smoothing",
        Number(0, 0.9, step=0.05),
        "The share of each right answer that is spread over all classes, against overconfidence.",
    )
    data: str = setting(
        "mnist",
        "Data",
        ChoiceOrId(BUILT_IN_DATA | POINT_DATA, library.ID),
        "What the network learns to tell apart.",
    )
    noise: float = setting(
        0.05,
        "Noise",
        Number(0, 1, step=0.05),
        "How far the generated points are scattered from their true shape.",
    )
    train_share: float = setting(
        0.7,
        "Training share",
        Number(0.1, 0.9, step=0.1),
        "The share of the points that are learnt from; the rest are for validation.",
    )
    extra_inputs: tuple[str, ...] = setting(
        (),
        "Extra inputs",
        Several({name: extra.label for name, extra in EXTRA_INPUTS.items()}),
        "What the network is told about each point, besides x and y.",
    )
    points: OwnPoints = setting(
        (),
        "Your points",
        PointList(most=300, reach=REACH, classes=len(CLASSES)),
        "The points that you placed by hand.",
    )
    train_size: int = setting(
        TRAINING_EXAMPLES,
        "Training examples",
        Number(10, 10_000_000, whole=True, step=1000),
        "The most training examples that the network may learn from.",
    )
    styles: float = setting(
        0.3,
        "Other writing styles",
        Number(0, 0.5, step=0.1),
        "Adds this share of generated examples: crossed 7s, flagged 1s and other styles that "
        "MNIST lacks, and some scribbles; 0 is off.",
    )
    augmentation: float = setting(
        1.0,
        "Augmentation",
        Number(0, 3, step=0.25),
        "How strongly each training picture is turned, stretched, slanted and shifted; 0 is off.",
    )
    elastic: float = setting(
        0.0,
        "Elastic distortion",
        Number(0, 3, step=0.25),
        "How strongly each training picture is bent, as if drawn on rubber; 0 is off.",
    )
    input_divisor: float = setting(
        255.0,
        "Divide inputs by",
        Number(1, 10_000),
        "Pixels run from 0 to 255, and dividing them brings them near 1.",
    )
    centre: bool = setting(
        True, "Centre inputs", Switch(), "Subtract the average training example from every input."
    )
    device: str = setting(
        "auto",
        "Device",
        Choice({"auto": "Automatic", "cpu": "CPU", "cuda": "GPU (CUDA)"}),
        "Where the arithmetic is done; automatic picks the one that should finish first.",
    )
    precision: str = setting(
        "float32",
        "Precision",
        Choice({"float32": "float32", "bfloat16": "bfloat16"}),
        "bfloat16 is faster for large networks on recent processors, and slow on older ones.",
    )
    threads: int = setting(
        0,
        "CPU threads",
        Number(0, 64, whole=True),
        "How many processor cores a run uses; 0 chooses by the network's size.",
    )

    def __post_init__(self) -> None:
        for name, described in SETTINGS.items():
            object.__setattr__(self, name, described.read(name, getattr(self, name)))
        parameters = count_parameters(self.widths)
        if parameters > MAX_PARAMETERS:
            raise LabError(
                f"Hidden layers (hidden) of {self.text('hidden')} make {parameters:,} parameters. "
                f"The limit is {MAX_PARAMETERS:,}."
            )

    @cached_property
    def profile(self) -> Profile:
        return self.dataset().profile if self.has_points else catalogue.profile_of(self.data)

    @property
    def kind(self) -> Kind:
        return self.profile.kind

    @property
    def widths(self) -> tuple[int, ...]:
        return (self.profile.features, *self.hidden, self.profile.classes)

    @property
    def has_points(self) -> bool:
        return self.data in POINT_DATA

    @property
    def has_pictures(self) -> bool:
        return self.kind in (Kind.DRAWINGS, Kind.PICTURES)

    @property
    def can_distort(self) -> bool:
        return self.has_pictures and self.data != "mnist-shuffled"

    @property
    def has_digits(self) -> bool:
        """Only MNIST's own are joined by other styles, and by the user's corrections."""
        return self.data == "mnist"

    @property
    def real_examples(self) -> int:
        return min(self.train_size, self.profile.training_examples)

    @property
    def styled_examples(self) -> int:
        return round(self.styles * self.real_examples) if self.has_digits else 0

    def dataset(self) -> Dataset:
        if self.has_points:
            own = self.points if self.data == OWN else ()
            return point_dataset(self.data, own, self.noise, self.train_share, self.extra_inputs)
        return catalogue.load(self.data)

    def text(self, name: str) -> str:
        """A setting as it is written in a link or after a flag."""
        return SETTINGS[name].kind.write(getattr(self, name))


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}


def applies_to(settings: Settings, name: str) -> bool:
    """Whether a setting means anything for this kind of data."""
    return {
        "noise": settings.has_points and settings.data != OWN,
        "train_share": settings.has_points,
        "extra_inputs": settings.has_points,
        "points": settings.data == OWN,
        "styles": settings.has_digits,
        "augmentation": settings.can_distort,
        "elastic": settings.can_distort,
        "input_divisor": settings.has_pictures or settings.input_divisor != 1,
        "centre": settings.has_pictures or settings.centre,
    }.get(name, True)


def data_name(data: str, owner: str) -> str:
    if name := (BUILT_IN_DATA | POINT_DATA).get(data):
        return name
    named = (entry.name for entry in library.stored_data(owner) if entry.id == data)
    return next(named, "data that is not here")
