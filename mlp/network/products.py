"""The matrix product and softmax, by the fastest routes that torch has for them."""

import torch
from torch import Tensor

ONEDNN_FEWEST_MULTIPLICATIONS = 1_000_000  # it costs about 10 µs a call

_matmul = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]


def product(A: Tensor, B: Tensor, plus: Tensor | None = None, out: Tensor | None = None) -> Tensor:
    """A @ B + plus, written into `out` if that is given."""
    if A.numel() * B.shape[1] >= ONEDNN_FEWEST_MULTIPLICATIONS and _ONEDNN_IS_EXACT and A.is_cpu:
        result = _through_onednn(A, B, out)
        return result if plus is None else result.add_(plus)
    return torch.mm(A, B, out=out) if plus is None else torch.addmm(plus, A, B, out=out)


def softmax(scores: Tensor, dtype: torch.dtype | None = None) -> Tensor:
    """Of each row. A row of ten is too short for vector instructions, so they go down columns."""
    return scores.T.softmax(dim=0, dtype=dtype).T


def _through_onednn(A: Tensor, B: Tensor, out: Tensor | None = None) -> Tensor:
    """torch's usual CPU library, MKL, leaves AVX-512 unused on AMD processors. oneDNN does not.

    torch hands it float32 products only when allowed to round them, which most processors can't.
    """
    usual, _matmul.fp32_precision = _matmul.fp32_precision, "bf16"
    try:
        return torch.mm(A, B, out=out)
    finally:
        _matmul.fp32_precision = usual


def _is_exact() -> bool:
    """A processor that does round them keeps to the usual route."""
    fine = torch.full((256, 256), 1 + 2**-12, dtype=torch.float32)
    return torch.equal(_through_onednn(fine, torch.eye(256, dtype=torch.float32)), fine)


_ONEDNN_IS_EXACT = torch.backends.cpu.get_cpu_capability() == "AVX512" and _is_exact()
