"""The matrix product, by the fastest route that torch has for it."""

import platform

import torch
from torch import Tensor

# torch's usual CPU library, MKL, runs at half speed on AMD processors. oneDNN, which it also
# carries, does not, but costs about 10 µs a call, so small products stay where they are.
_HAS_ONEDNN = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
_ONEDNN_MIN_MULTIPLICATIONS = 2_000_000


def product(A: Tensor, B: Tensor, plus: Tensor | None = None, out: Tensor | None = None) -> Tensor:
    """A @ B + plus, written into `out` if that is given."""
    if (
        A.numel() * B.shape[1] >= _ONEDNN_MIN_MULTIPLICATIONS
        and _HAS_ONEDNN
        and A.is_cpu
        and A.dtype == torch.float32
    ):
        result: Tensor = torch.ops.mkldnn._linear_pointwise.default(A, B.T, plus, "none", [], "")
        return result if out is None else out.copy_(result)
    return torch.mm(A, B, out=out) if plus is None else torch.addmm(plus, A, B, out=out)
