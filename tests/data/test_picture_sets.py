import unicodedata
import zipfile

import numpy as np
import pytest
import torch
from PIL import Image

import mlp
from mlp.data import idx
from mlp.data.dataset import Kind
from mlp.reading import archives
from mlp.reading.picture_sets import drawn_dataset, folder_dataset, framed_drawing, zip_dataset
from tests.reading.samples import encoded, sketch, zipped


def tiles(*folders, count=6):
    """Plain pictures, all different. Those of the nth folder have tones from 40n."""
    return {
        f"{folder}/{i}.png": encoded(Image.new("L", (9, 7), 40 * n + i))
        for n, folder in enumerate(folders)
        for i in range(count)
    }


def folders_in(data, split):
    """Which of the folders given to `tiles` each class's pictures came from."""
    pairs = zip(split.labels.tolist(), (split.inputs[:, 0] // 40).tolist(), strict=True)
    return {(data.classes[label], folder) for label, folder in pairs}


def everything(data):
    return data.train + data.validation + data.test


def test_a_folder_and_its_zip_as_users_have_them(tmp_path):
    files = tiles("set/猫", unicodedata.normalize("NFD", "set/été"), "set/été/more", "set/train")
    files |= {"set/猫/X.JPG": encoded(Image.new("RGB", (90, 60), (20, 20, 20)), "JPEG")}
    files |= {"set/猫/y.heic": encoded(Image.new("RGB", (90, 60), (30, 30, 30)), "HEIF")}
    files |= {"cover.png": files["set/猫/0.png"], "set/猫/cut.png": files["set/猫/0.png"][:45]}
    junk = ("__MACOSX/set/猫/._0.png", "set/猫/._0.png", "set/猫/Thumbs.db", "set/about.txt")
    files |= dict.fromkeys(junk, b"junk")
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)

    data, same = zip_dataset(zipped(files)), folder_dataset(tmp_path)
    assert (data.classes, data.kind, data.examples) == (("train", "été", "猫"), Kind.PICTURES, 26)
    assert folders_in(data, everything(data)) == {("猫", 0), ("été", 1), ("été", 2), ("train", 3)}
    left_out = [note.split()[2] for note in data.notes[1:]]
    assert left_out == ["set/猫/cut.png.", "cover.png.", "set/about.txt."]
    assert same.notes == data.notes
    assert torch.equal(everything(same).inputs, everything(data).inputs)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("utf-8", ("é", "圆")), ("gb2312", ("圆", "方形")), ("cp850", ("maçã", "écrou"))],
)
def test_names_without_the_utf8_flag(encoding, names):
    raw = [name.encode(encoding) for name in names]
    stand_ins = [letter * len(name) for letter, name in zip("QZ", raw, strict=True)]
    content = zipped(tiles(*(f"top/{name}" for name in stand_ins)))
    for stand_in, name in zip(stand_ins, raw, strict=True):
        content = content.replace(f"top/{stand_in}/".encode(), b"top\\" + name + b"\\")
    assert zip_dataset(content).classes == names


def test_train_and_test_folders_are_kept_apart():
    data = zip_dataset(zipped(tiles("x/train/10", "x/train/2", "x/Test/Test/10", "x/Test/Test/2")))
    assert data.classes == ("2", "10")
    assert (
        folders_in(data, data.train) == folders_in(data, data.validation) == {("10", 0), ("2", 1)}
    )
    assert folders_in(data, data.test) == {("10", 2), ("2", 3)}
    assert len(data.test) == 12

    data = zip_dataset(zipped(tiles(*(f"{p}/{c}" for p in ("train", "val", "test") for c in "ab"))))
    assert folders_in(data, data.validation) == {("a", 2), ("b", 3)}
    unlabelled = zip_dataset(zipped(tiles("train/a", "train/b", "test")))
    assert (unlabelled.classes, unlabelled.examples) == (("a", "b"), 12)


@pytest.mark.parametrize("prepare", [lambda pixels: pixels, np.invert])
def test_mnist_as_png_keeps_its_pixels(prepare):
    digits = mlp.mnist().train[:100]
    pictures = enumerate(zip(digits.inputs.view(-1, 28, 28).numpy(), digits.labels, strict=True))
    files = {f"{label}/{i}.png": encoded(Image.fromarray(prepare(p))) for i, (p, label) in pictures}
    data = zip_dataset(zipped(files))
    assert data.kind is Kind.DRAWINGS
    assert torch.equal(everything(data).inputs.unique(dim=0), digits.inputs.unique(dim=0))


def test_copies_stay_in_one_part():
    files = tiles("a", "b", count=10)
    data = zip_dataset(zipped(files | {f"{name}.png": file for name, file in files.items()}))
    tones = [set(part.inputs[:, 0].tolist()) for part in (data.train, data.validation, data.test)]
    assert (data.examples, sum(map(len, tones))) == (40, 20)


def encrypted(content):
    flags = content.index(b"PK\1\2") + 8
    return content[:flags] + b"\1" + content[flags + 1 :]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a ZIP"),
        (zipped(tiles("a", "b"))[:-40], "truncated"),
        (encrypted(zipped(tiles("a", "b"))), "encrypted"),
        (zipped(tiles("a", "b"), zipfile.ZIP_BZIP2), "Deflate"),
        (zipped({"a/b.txt": b""}), "There are no PNG"),
        (zipped({"a.png": b""}), "one folder for each class"),
        (zipped(tiles("train", "test")), "one folder for each class"),
        (zipped(tiles("top/a")), "only one class, 'a'"),
        (zipped(tiles("a", "b", count=2)), "too few"),
        (zipped({f"{n}/x.png": b"" for n in range(101)}), "101 classes"),
        (zipped(dict.fromkeys(tiles("a", "b"), b"")), r"cannot be read.*png: The file is empty"),
        (zipped(tiles("a") | dict.fromkeys(tiles("b"), b"")), r"one class.*Left out: b/0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_zips_are_explained(content, message):
    with pytest.raises(mlp.LabError, match=message):
        zip_dataset(content)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (archives, "MOST_ZIP_BYTES", "ZIP is too large"),
        (archives, "MOST_UNPACKED_BYTES", "unpacks to too much"),
        (idx, "MOST_FILES", "too many files: the limit is 11"),
    ],
)
def test_limits(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 11)
    with pytest.raises(mlp.LabError, match=message):
        zip_dataset(zipped(tiles("a", "b")))


def test_missing_paths_are_explained(tmp_path):
    for load in (zip_dataset, folder_dataset):
        with pytest.raises(mlp.LabError, match="No such file"):
            load(tmp_path / "missing")


def test_drawn_classes_say_what_is_missing():
    random = np.random.default_rng(0)
    a, b = ([framed_drawing(sketch(name, random)) for _ in range(5)] for name in "Ai")
    assert drawn_dataset({"z": a, "圆": b}).classes == ("z", "圆")
    for drawings, message in [
        ({"z": a}, "two classes"),
        ({"z": a, " ": b}, "needs a name"),
        ({"z": a, "圆": b[:1] * 5}, "draw 2 more of “圆”"),
        ({"z": a, "圆": b[:3]}, "draw 2 more, starting with “圆”"),
    ]:
        with pytest.raises(mlp.LabError, match=message):
            drawn_dataset(drawings)
    with pytest.raises(mlp.LabError, match="Draw something"):
        framed_drawing([[]])
