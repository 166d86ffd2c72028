import gzip
import struct

import numpy as np
import pytest
import torch

import mlp
from mlp.data.dataset import Kind
from mlp.data.handwritten import kind_of
from mlp.data.idx import has_idx_files, idx_dataset
from mlp.reading.picture_sets import folder_dataset, zip_dataset
from tests.reading.samples import zipped

IMAGES, LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"


def idx(values):
    values = np.asarray(values, np.uint8)
    return struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape) + values.tobytes()


def pair(examples, start="train"):
    return {
        f"{start}-images-idx3-ubyte": idx(examples.inputs.view(-1, 28, 28)),
        f"{start}-labels-idx1-ubyte": idx(examples.labels),
    }


@pytest.fixture
def digits():
    return mlp.mnist().train[:700]


@pytest.fixture
def load(tmp_path):
    def load(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        assert has_idx_files(tmp_path)
        return idx_dataset(tmp_path)

    assert not has_idx_files(tmp_path)
    return load


@pytest.mark.parametrize(
    "respell",
    [
        lambda name, content: (name, content),
        lambda name, content: (f"{name}.gz", gzip.compress(content)),
        lambda name, content: (f"{name}.gz", content),
        lambda name, content: ("kmnist-" + name.replace("-idx", ".idx"), content),
    ],
)
def test_test_files_stay_the_test_and_the_last_sixth_validates(load, digits, respell):
    files = pair(digits[:600]) | pair(digits[600:], "t10k")
    data = load(dict(respell(*file) for file in files.items()))
    assert data.profile == (Kind.DRAWINGS, 500, 784, 10)
    assert torch.equal((data.train + data.validation + data.test).inputs, digits.inputs)
    assert torch.equal((data.train + data.validation + data.test).labels, digits.labels)


def test_a_zip_and_a_folder_of_idx_files(load, digits, tmp_path):
    files = pair(digits)
    files |= {f"{name}.gz": gzip.compress(content) for name, content in files.items()}
    data = load(files)
    assert data.examples == 700
    assert len(data.test) == pytest.approx(105, abs=5)
    archive = zipped({f"{top}{n}": c for n, c in files.items() for top in ("a/", "__MACOSX/a/._")})
    for same in (zip_dataset(archive), folder_dataset(tmp_path)):
        assert torch.equal(same.test.inputs, data.test.inputs)


def test_sorted_labels_are_stratified_and_copies_do_not_leak(load, digits):
    ordered = digits[:600] + digits[:300] + digits[600:610]
    data = load(pair(ordered[ordered.labels.argsort()]) | pair(digits[600:], "test"))
    assert data.validation.labels.bincount().min() >= 8
    parts = [
        {row.tobytes() for row in s.inputs.numpy()}
        for s in (data.train, data.validation, data.test)
    ]
    assert sum(map(len, parts)) == len(set.union(*parts)) == 700
    assert "copies of test pictures: 10." in data.notes[-1]


def test_emnist_is_turned_upright_and_its_labels_start_at_one(load, digits):
    pictures = digits.inputs.view(-1, 28, 28).transpose(1, 2)
    data = load(
        {
            f"emnist-letters-{IMAGES}": idx(pictures),
            f"emnist-letters-{LABELS}": idx(digits.labels + 1),
        }
    )
    assert data.classes == tuple(map(str, range(1, 11)))
    [row] = (digits.inputs == data.train.inputs[0]).all(dim=1).nonzero()
    assert digits.labels[row] == data.train.labels[0]


def test_other_sizes_are_resized(load, digits):
    large = digits.inputs.view(-1, 28, 28).numpy().repeat(2, axis=1).repeat(3, axis=2)
    data = load({IMAGES: idx(large), LABELS: idx(digits.labels)})
    assert (digits.inputs == data.train.inputs[0]).all(dim=1).any()
    assert "84 × 56" in data.notes[0]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (IMAGES, lambda c: c[:-1], f"{IMAGES}: it is truncated"),
        (IMAGES, lambda c: gzip.compress(c)[:-30], "truncated"),
        (IMAGES, lambda c: b"", "truncated"),
        (IMAGES, lambda c: b"<html>", "not an IDX file"),
        (IMAGES, lambda c: c[:8] + struct.pack(">II", 2**31, 2**31), "250 MB unpacked"),
        (IMAGES, lambda c: idx(np.zeros(700)), "does not hold grey pictures"),
        (LABELS, lambda c: idx(np.zeros(9)), "700 pictures, but .* 9 labels"),
        (LABELS, lambda c: idx(np.zeros(700)), "only one class"),
        (LABELS, lambda c: idx(np.arange(700) % 200), "200 classes"),
        ("t10k-images-idx3-ubyte", lambda c: b"", "no file of labels to go with t10k-images"),
    ],
)
def test_bad_files_are_explained(load, digits, name, change, message):
    files = pair(digits)
    with pytest.raises(mlp.LabError, match=message):
        load(files | {name: change(files.get(name))})


@pytest.mark.parametrize("starts", [("a-train", "b-train"), ("a/train", "b/train")])
def test_several_sets_are_refused(digits, starts):
    with pytest.raises(mlp.LabError, match="several IDX data sets"):
        zip_dataset(zipped(pair(digits, starts[0]) | pair(digits, starts[1])))


def test_only_framed_light_ink_is_a_drawing(digits):
    assert kind_of(digits.inputs) is Kind.DRAWINGS
    block = torch.nn.functional.pad(torch.full((5, 20, 20), 255, dtype=torch.uint8), (4,) * 4)
    for others in (
        255 - digits.inputs,
        digits.inputs.roll(6, 1),
        0 * digits.inputs,
        block.flatten(1),
    ):
        assert kind_of(others) is Kind.PICTURES
