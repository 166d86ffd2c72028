from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

import mlp
from mlp.data.dataset import Kind
from mlp.data.library import add_data, delete_data
from mlp.reading.explanation import nearest_training_digits
from mlp.reading.files import read_file
from mlp.reading.picture_sets import drawn_dataset, framed_drawing, zip_dataset
from mlp.reading.preparation import look_at
from mlp.reading.reader import Reader
from tests.reading.samples import SYMBOLS, encoded, ink_of, photo, sketch, write, zipped


def trained(data, **changes):
    return mlp.train(data=add_data("local", "mine", data), device="cpu", **changes)


def test_drawn_classes_are_recognised_as_one_symbol_each():
    random = np.random.default_rng(0)
    data = drawn_dataset(
        {n: [framed_drawing(sketch(n, random)) for _ in range(5)] for n in SYMBOLS}
    )
    model = trained(data)
    for name in SYMBOLS:
        assert {mlp.read(sketch(name, random, size), model).text for size in (40, 400)} == {name}
    assert mlp.read([], model).text == ""
    for name, effect in zip(SYMBOLS, ("table", "ruled", "shadow", "chalk", "blue"), strict=True):
        picture = encoded(photo(sketch(name, random, 350, 300), effect), "JPEG")
        assert Reader(model).read_picture(picture).text == name

    # Five validation drawings, all right, are no reason to be certain.
    assert model.validation_accuracy == 1
    assert 0.6 < model.progress.temperature < 1.2
    unfinished = replace(model, progress=replace(model.progress, temperature=None))
    assert Reader(unfinished).temperature == model.progress.temperature

    pixels = data.train.inputs[3].view(28, 28).numpy()
    nearest = nearest_training_digits(model.settings, pixels, 99)
    assert len(nearest) == len(data.train)
    assert torch.equal(nearest.inputs[0], data.train.inputs[3])

    delete_data("local", model.settings.data)
    assert mlp.read(sketch("=", random), unfinished).text == "="
    assert not len(nearest_training_digits(model.settings, pixels, 3))


def test_own_digits_are_still_read_in_rows():
    digits = mlp.mnist().train[:500]
    pictures = digits.inputs.view(-1, 28, 28).numpy()
    model = trained(drawn_dataset({str(n): pictures[digits.labels == n] for n in range(10)}))
    assert mlp.read(write("2035"), model).text == "2035"


@pytest.mark.parametrize(("paper", "ink"), [(230, 40), (20, 220)])
def test_scans_are_framed_like_drawings(paper, ink):
    random = np.random.default_rng(0)
    drawings = {f"{n}/{i}.png": sketch(n, random, 120, 40) for n in SYMBOLS for i in range(3)}
    scans = {n: paper + (ink - paper) * ink_of(s, (200, 240), 4) for n, s in drawings.items()}
    scans["i/blank.png"] = np.full((200, 240), paper)
    files = {n: encoded(Image.fromarray(scan.astype(np.uint8))) for n, scan in scans.items()}
    data = zip_dataset(zipped(files))
    assert (data.kind, data.examples) == (Kind.DRAWINGS, 15)
    assert data.notes[1] == "Left out: i/blank.png. No ink was found."
    framed = np.stack([framed_drawing(strokes).ravel() for strokes in drawings.values()])
    for pixels in (data.train + data.validation + data.test).inputs:
        assert np.corrcoef(pixels, framed)[0, 1:].max() > 0.93


def test_a_shadow_does_not_stop_a_photo_being_ink_on_paper():
    strokes = sketch("A", np.random.default_rng(0), 400, 350)
    assert look_at(encoded(photo(strokes, "shadow", "table"), "JPEG")).is_ink_on_paper


def test_other_pictures_are_read_whole_as_they_were_trained_on(tmp_path):
    random, exif = np.random.default_rng(0), Image.Exif()
    exif[0x0112] = 6  # turned a quarter
    slope = np.linspace(0, 200, 400) + np.zeros((300, 1))
    files = {
        f"{name}/{i}.jpg": encoded(
            Image.fromarray((tones + random.integers(50, size=tones.shape)).astype(np.uint8)),
            "JPEG",
            exif=exif,
        )
        for name, tones in {"dawn": slope, "dusk": 200 - slope}.items()
        for i in range(5)
    }
    data = zip_dataset(zipped(files))
    assert data.kind is Kind.PICTURES
    model = trained(data, epochs=50)

    (tmp_path / "a.jpg").write_bytes(files["dusk/0.jpg"])
    [(_, reading)] = read_file(Reader(model), tmp_path / "a.jpg")
    [whole] = reading.digits
    assert (reading.text, whole.box) == ("dusk", (0, 0, 300, 400))
    assert whole.pixels[0].mean() > 200 > 50 > whole.pixels[-1].mean()
    assert (
        whole.pixels.ravel().tolist() in (data.train + data.validation + data.test).inputs.tolist()
    )
    with pytest.raises(mlp.LabError, match="not drawings"):
        mlp.read(write("1"), model)


def test_shuffled_pixels_cannot_be_read():
    model = mlp.train(data="mnist-shuffled", train_size=10, epochs=1, hidden=())
    with pytest.raises(mlp.LabError, match="mnist-shuffled, not on digits"):
        Reader(model)
