import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

import mlp
from mlp.cli import main
from mlp.reading.ink import page_of_picture
from mlp.reading.page import Stages
from mlp.reading.picture_files import MOST_BYTES, decode
from mlp.reading.reader import Reader
from mlp.runs.ready_made import ready_made
from tests.reading.samples import encoded, ink_of, photo, write

TEXT = "4027 9853"
STROKES = write(TEXT, 140, 200, 220)
INK = Image.fromarray((255 * ink_of(write("472", 100, 30, 30), (160, 320), 7)).astype(np.uint8))
SHEET = ImageOps.invert(INK)


def read(content, stages=Stages()):  # noqa: B008
    return Reader(ready_made()).read(page_of_picture(decode(content), stages), stages)


def transparent(colour):
    picture = Image.new("RGBA", INK.size, colour)
    picture.putalpha(INK)
    return picture


def turned(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(SHEET.convert("RGB").rotate(90, expand=True), kind, exif=exif.tobytes())


def sixteen_bit(levels):
    return Image.fromarray((np.asarray(SHEET) * 0.7 + 60).astype(np.uint16) * levels)


FILES = {
    **{
        kind: lambda kind=kind: encoded(SHEET.convert("RGB"), kind)
        for kind in ("PNG", "JPEG", "WEBP", "HEIF", "BMP", "GIF", "TIFF")
    },
    **{
        f"turned {kind}": lambda kind=kind: turned(kind)
        for kind in ("JPEG", "PNG", "WEBP", "HEIF", "TIFF")
    },
    "light on dark": lambda: encoded(INK),
    "black on transparent": lambda: encoded(transparent("black")),
    "white on transparent": lambda: encoded(transparent("white")),
    "yellow on transparent WebP": lambda: encoded(transparent("yellow"), "WEBP"),
    "grey and alpha": lambda: encoded(transparent("black").convert("LA")),
    "sheet with a transparent margin": lambda: encoded(ImageOps.expand(SHEET.convert("RGBA"), 150)),
    "palette": lambda: encoded(SHEET.convert("RGB").quantize(8)),
    "palette with transparency": lambda: encoded(transparent("black").quantize(8)),
    "one bit": lambda: encoded(SHEET.convert("1", dither=Image.Dither.NONE)),
    "16 bits": lambda: encoded(sixteen_bit(256)),
    "12 bits in 16": lambda: encoded(sixteen_bit(16)),
    "CMYK": lambda: encoded(SHEET.convert("CMYK"), "JPEG"),
    "red on white": lambda: encoded(ImageOps.colorize(SHEET, "red", "white")),
    "yellow on white": lambda: encoded(ImageOps.colorize(SHEET, "yellow", "white")),
    "red on green": lambda: encoded(ImageOps.colorize(SHEET, "red", "green")),
    "50 megapixels": lambda: encoded(SHEET.resize((10_000, 5_000)), "JPEG"),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_have_them(name):
    assert read(FILES[name]()).text == "472"


def test_boxes_are_in_the_upright_originals_pixels():
    assert read(turned("JPEG")).digits[0].box == pytest.approx((27, 26, 95, 134), abs=3)
    large = read(encoded(SHEET.resize((3200, 1600)), "JPEG"))
    assert large.digits[0].box == pytest.approx((270, 260, 950, 1340), abs=30)


@pytest.mark.parametrize(
    "effects",
    ["", "shadow", "ruled blue", "squared", "pencil", "chalk", "table", "table shadow ruled blue"],
)
def test_photos(effects):
    assert read(encoded(photo(STROKES, *effects.split()), "JPEG")).text == TEXT


@pytest.mark.parametrize("effects", ["", "shadow", "ruled", "squared", "table"])
def test_a_blank_photo_has_no_digit(effects):
    assert read(encoded(photo([], *effects.split()), "JPEG")).text == ""


@pytest.mark.parametrize("size", [(1, 1), (28, 28), (5000, 2), (2, 5000)])
@pytest.mark.parametrize("colour", ["white", "black", (0, 0, 0, 0)])
def test_a_plain_picture_has_no_digit(size, colour):
    assert read(encoded(Image.new("RGBA", size, colour))).text == ""


@pytest.mark.parametrize("pen", [1, 4, 15, 40])
def test_pen_width_and_a_tight_crop_do_not_matter(pen):
    for digit in "0123456789":
        ink = (255 * ink_of(write(digit, 200, 50, 50), (300, 230), pen)).astype(np.uint8)
        picture = Image.fromarray(ink)
        assert read(encoded(ImageOps.invert(picture.crop(picture.getbbox())))).text == digit


def test_touching_digits_are_cut_apart():
    ink = (255 * ink_of(write("30", 150, 50, 50, gap=0), (260, 320), 10)).astype(np.uint8)
    assert read(encoded(Image.fromarray(ink))).text == "30"


def test_mnist_pictures_read_about_as_well_as_mnist():
    examples = mlp.mnist().validation[:200]
    texts = [
        read(encoded(Image.fromarray(row.view(28, 28).numpy()))).text for row in examples.inputs
    ]
    assert sum(text == str(int(n)) for text, n in zip(texts, examples.labels, strict=True)) >= 197


@pytest.mark.parametrize(("stage", "effect"), [("shadows", "shadow"), ("lines", "squared")])
def test_a_stage_that_is_switched_off_was_doing_something(stage, effect):
    content = encoded(photo(STROKES, "pencil", effect))
    assert read(content).text == TEXT != read(content, Stages(**{stage: False})).text


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    real = encoded(SHEET)
    return real[:12] + header + struct.pack(">I", zlib.crc32(header)) + real[33:]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: b"digits,label\n1,2", "not a PNG, JPEG"),
        (lambda: b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a PNG, JPEG"),
        (lambda: png_claiming(12_000, 12_000), "limit is 110 megapixels"),
        (lambda: png_claiming(90_000, 90_000), "limit is 110 megapixels"),
        *[
            (lambda k=k: FILES[k]()[:-400], "damaged")
            for k in ("PNG", "JPEG", "WEBP", "HEIF", "BMP")
        ],
    ],
)
def test_a_bad_file_is_refused_with_its_cause(make, message):
    with pytest.raises(mlp.LabError, match=message):
        decode(make())


def test_predict_reads_every_file_in_order_and_reports_the_bad_ones(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHEET.save("a.png")
    Image.new("L", (50, 50)).save("blank.png")
    drawings = [json.dumps({"label": 1, "strokes": write(text)}) for text in ("12 3", "", "9")]
    lines = [drawings[0], "", "{oops", '{"strokes": 3}', *drawings[1:]]
    (tmp_path / "b.JSONL").write_text("\r\n".join(lines), encoding="utf-8-sig", newline="")
    with (tmp_path / "huge.png").open("wb") as huge:
        huge.truncate(MOST_BYTES + 1)

    assert (
        main(["predict", "--json", "missing.png", "a.png", "b.JSONL", "huge.png", "blank.png"]) == 1
    )
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line.get("text") for line in printed] == [
        None,
        "472",
        "12 3",
        None,
        None,
        "",
        "9",
        None,
        "",
    ]
    assert [line.get("line") for line in printed[2:7]] == [1, 3, 4, 5, 6]
    assert "No such file" in printed[0]["error"]
    assert "limit is 200 MB" in printed[7]["error"]
    assert set(printed[1]["digits"][0]) == {"text", "confidence", "doubtful", "box", "line"}


def test_predict_and_python_use_a_given_model(tmp_path, capsys):
    SHEET.save(tmp_path / "a.png")
    useless = mlp.train("quick", init="zeros", epochs=1, train_size=100)
    mlp.save(useless, tmp_path / "model")
    assert main(["predict", str(tmp_path / "a.png"), "--model", str(tmp_path / "model")]) == 0
    text = mlp.read(tmp_path / "a.png", useless).text
    assert capsys.readouterr().out.startswith(f"{tmp_path / 'a.png'}: {text}  (doubtful: ")
    assert text != mlp.read(tmp_path / "a.png").text == "472"
