"""A PyTorch workload to time with and without `skipfft exec`: spectral reaction-diffusion in 3-D.

Each step is one real transform, its inverse and a little arithmetic. Both runs should print the
same mean, to about five digits.
"""

import argparse
import ctypes
import time

import torch

STEP = 0.05


def simulate(field: torch.Tensor, steps: int) -> float:
    """Advance the Allen-Cahn equation and return the mean square of the field."""
    size = field.shape[0]
    full = (2 * torch.pi * torch.fft.fftfreq(size, device=field.device)) ** 2
    half = (2 * torch.pi * torch.fft.rfftfreq(size, device=field.device)) ** 2
    decay = torch.exp(-STEP * (full[:, None, None] + full[:, None] + half))
    for _ in range(steps):
        reacted = torch.addcmul(field, field, 1 - field * field, value=STEP)
        field = torch.fft.irfftn(decay * torch.fft.rfftn(reacted), s=field.shape)
    return float(field.square().mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256, help="points on each axis")
    parser.add_argument("--steps", type=int, default=1000)
    options = parser.parse_args()

    torch.manual_seed(0)
    field = (torch.rand((options.size,) * 3) - 0.5).cuda()
    torch.cuda.synchronize()
    library = "skipfft" if hasattr(ctypes.CDLL(None), "skipfft_dropin_version") else "cuFFT"
    for label in ("first run, with planning", "second run"):
        start = time.perf_counter()
        mean = simulate(field, options.steps)
        print(f"{library}, {label}: {time.perf_counter() - start:.3f} s, mean {mean:.6f}")


if __name__ == "__main__":
    main()
