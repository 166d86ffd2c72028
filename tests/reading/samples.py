"""Handwriting and imitation photos, made here so that the tests need no outside data."""

import io
import zipfile
from typing import Any

import cv2
import numpy as np
from PIL import Image

# In a box 60 wide and 100 high. Not the outlines that networks are trained on.
DIGITS = {
    "0": ["30,0 9,14 1,50 9,87 30,100 51,86 58,50 50,13 30,0"],
    "1": ["8,27 34,0 32,100"],
    "2": ["5,20 16,4 34,0 51,11 52,32 32,66 2,99 60,97"],
    "3": ["5,9 27,0 48,8 50,27 24,46 49,55 57,77 42,96 22,100 3,91"],
    "4": ["18,0 1,61 61,60", "45,22 43,100"],
    "5": ["13,3 8,43 31,38 52,51 55,76 40,96 20,100 3,91", "21,3 60,0"],
    "6": ["46,0 20,19 4,57 9,89 30,100 52,87 53,63 32,52 7,66"],
    "7": ["0,2 58,0 23,100", "17,52 61,50"],
    "8": ["30,45 10,30 11,9 30,0 49,9 50,30 30,45", "30,46 6,61 6,88 30,100 54,88 54,61 30,46"],
    "9": ["52,11 32,0 10,8 4,30 20,45 42,39 54,13 55,62 46,93 26,100 6,91"],
}


def write(text: str, size: float = 100, left: float = 0, top: float = 0, gap: float = 30) -> Any:
    """Strokes. A space starts a new line."""
    strokes = []
    for row, line in enumerate(text.split()):
        for column, digit in enumerate(line):
            for stroke in DIGITS[digit]:
                points = np.array([point.split(",") for point in stroke.split()], float)
                points += [column * (60 + gap), row * 150]
                strokes.append((points * size / 100 + [left, top]).tolist())
    return strokes


def ink_of(strokes: Any, shape: tuple[int, int], pen: int) -> Any:
    """From 0 for paper to 1 for ink."""
    ink = np.zeros(shape, np.uint8)
    lines = [np.array(stroke, np.int32) for stroke in strokes]
    cv2.polylines(ink, lines, False, 255, pen, cv2.LINE_AA)
    return ink.astype(np.float32) / 255


def photo(strokes: Any, *effects: str, pen: int = 6, seed: int = 0) -> Image.Image:
    """A 1200 × 900 sheet. `effects` name its paper, ink, lighting and surroundings."""
    random, shape = np.random.default_rng(seed), (900, 1200)
    sheet = np.full((*shape, 3), (238, 234, 225), np.float32)

    def absorb(ink: Any, colour: tuple[int, int, int]) -> None:
        sheet[:] *= 1 - ink[..., None] * (1 - np.array(colour, np.float32) / 255)

    def blotches(size: float) -> Any:
        noise = cv2.GaussianBlur(random.normal(size=shape).astype(np.float32), (0, 0), size)
        return noise / noise.std()

    pitch, tone = random.integers(40, 90), random.integers(130, 200)
    if {"ruled", "squared"} & set(effects):
        lines = [[(0, y), (1200, y)] for y in range(20, 900, pitch)]
        if "squared" in effects:
            lines += [[(x, 0), (x, 900)] for x in range(20, 1200, pitch)]
        absorb(ink_of(lines, shape, 2), (tone - 15, tone, tone + 35))
    ink = ink_of(strokes, shape, pen)
    if "pencil" in effects:
        absorb(ink * np.clip(0.7 + 0.3 * blotches(0.8), 0, 1), (125, 125, 130))
    else:
        absorb(ink, (40, 60, 165) if "blue" in effects else (35, 35, 35))
    if "chalk" in effects:
        sheet[:] = (270 - sheet) * np.float32([0.9, 1, 0.9])
    if "table" in effects:
        wood = cv2.resize(blotches(3)[:, :60], shape[::-1])[..., None] * 14 + [125, 88, 55]
        corners = np.float32([(0, 0), (1200, 0), (1200, 900), (0, 900)])
        placed = (corners * 0.78 + [130, 100] + random.uniform(-45, 45, (4, 2))).astype(np.float32)
        view = cv2.getPerspectiveTransform(corners, placed)
        covered = cv2.warpPerspective(np.ones(shape, np.float32), view, shape[::-1])[..., None]
        sheet = cv2.warpPerspective(sheet, view, shape[::-1]) + (1 - covered) * wood
    if "shadow" in effects:
        y, x = np.indices(shape)
        shade = (x + random.uniform(-1, 1) * (y - 450) > random.uniform(400, 800)).astype(
            np.float32
        )
        light = (1 - 0.5 * cv2.GaussianBlur(shade, (0, 0), 9)) * (1 - 0.25 * y / 900)
        sheet = sheet * light[..., None]
    sheet = cv2.GaussianBlur(sheet, (0, 0), 1) + 3 * blotches(0.7)[..., None]
    return Image.fromarray(sheet.clip(0, 255).astype(np.uint8))


def encoded(picture: Image.Image, kind: str = "PNG", **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def _ring(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> str:
    angles = np.radians(np.linspace(start, end, 13))
    return " ".join(f"{x + radius * np.cos(a)},{y + radius * np.sin(a)}" for a in angles)


SYMBOLS = {
    "=": ["0,28 100,28", "0,72 100,72"],
    "i": ["50,35 50,100", "50,5 51,6"],
    "笑脸": [_ring(50, 50, 50), "33,33 33,38", "67,33 67,38", _ring(50, 50, 28, 30, 150)],
    "A": ["10,100 50,0", "50,0 90,100", "25,62 75,62"],
    "carré": ["0,0 100,0 100,100 0,100 0,0"],
}


def sketch(name: str, random: np.random.Generator, size: float = 300, corner: float = 100) -> Any:
    """Strokes of a symbol, in another hand each time."""
    hand = np.eye(2) + random.normal(0, 0.08, (2, 2))
    strokes = []
    for stroke in SYMBOLS[name]:
        points = np.array([point.split(",") for point in stroke.split()], float)
        points += random.normal(0, 2, 2) + random.normal(0, 1.5, points.shape)
        strokes.append((((points - 50) @ hand + 50) * size / 100 + corner).tolist())
    return strokes


def zipped(files: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
