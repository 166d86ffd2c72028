"""Random distortions of training pictures, so that the network never sees one twice."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from mlp.data.mnist import PIXELS, SIDE
from mlp.network.products import product

# The largest of each distortion at strength 1. Lengths are in half-widths of the picture.
TURN = math.radians(12)
SLANT = 0.15
STRETCH = 0.12
SHIFT = 0.08
BEND = 0.12
BEND_POINTS = 5  # the picture is bent by pulling at a grid of this many points a side


class Distortion:
    """Says where each new pixel is read from: its own place, plus a random mix of fixed moves."""

    def __init__(self, strength: float, elastic: float, device: torch.device) -> None:
        centres = (2 * torch.arange(SIDE) + 1) / SIDE - 1
        y, x = torch.meshgrid(centres, centres, indexing="ij")
        still, all_over = torch.zeros_like(x), torch.ones_like(x)

        def move(size: float, across: Tensor, down: Tensor) -> Tensor:
            return size * torch.stack([across, down], dim=-1).flatten()

        moves = [
            move(strength * TURN, -y, x),
            move(strength * SLANT, y, still),
            move(strength * STRETCH, x, still),
            move(strength * STRETCH, still, y),
            move(strength * SHIFT, all_over, still),
            move(strength * SHIFT, still, all_over),
        ]
        if elastic:
            points = torch.eye(BEND_POINTS**2).view(-1, 1, BEND_POINTS, BEND_POINTS)
            bumps = functional.interpolate(points, size=(SIDE, SIDE), mode="bicubic")[:, 0]
            moves += [move(elastic * BEND, bump, still) for bump in bumps]
            moves += [move(elastic * BEND, still, bump) for bump in bumps]
        self._places = move(1, x, y).to(device)  # (pixels × 2,)
        self._moves = torch.stack(moves).to(device)  # (moves, pixels × 2)
        self.numbers_needed = len(moves)

    def __call__(self, pixels: Tensor, random_numbers: Tensor) -> Tensor:
        sources = product(2 * random_numbers - 1, self._moves, plus=self._places)
        pictures = functional.grid_sample(
            pixels.view(-1, 1, SIDE, SIDE), sources.view(-1, SIDE, SIDE, 2), align_corners=False
        )
        return pictures.view(-1, PIXELS)
