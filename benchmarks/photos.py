"""Time and memory to read large photos: python -m benchmarks.photos"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

import mlp
from tests.reading.samples import photo, write

TEXT = "4027 9853"
FILES = {"12.jpg": 4000, "12.png": 4000, "12.heic": 4000, "12.webp": 4000, "50.jpg": 8160}
TRIALS = 3
# The command's own high-water mark: rusage would also count this process, from which it forks.
COMMAND = (
    "import sys; from mlp.cli import main; main(sys.argv[1:]);"
    "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)


def main() -> None:
    sheet = photo(write(TEXT, 140, 200, 220), "table", "shadow", "ruled", "blue")
    with tempfile.TemporaryDirectory() as folder:
        for name, width in FILES.items():
            pixels = np.asarray(sheet.resize((width, width * 3 // 4))) * np.float32(0.95)
            pixels += np.random.default_rng(0).integers(0, 8, (*pixels.shape[:2], 1), np.uint8)
            path = Path(folder, name)
            Image.fromarray(pixels.astype(np.uint8)).save(path)

            python, command = [], []
            for _ in range(TRIALS):
                started = time.perf_counter()
                assert mlp.read(path).text == TEXT
                between = time.perf_counter()
                printed = subprocess.check_output(
                    [sys.executable, "-c", COMMAND, "predict", "--json", path]
                )
                python.append(between - started)
                command.append(time.perf_counter() - between)
            result, kilobytes = printed.splitlines()
            assert json.loads(result)["text"] == TEXT
            print(
                f"{name:8} {path.stat().st_size / 1e6:5.1f} MB   mlp.read {median(python):.2f} s   "
                f"whole command {median(command):.2f} s, peak {int(kilobytes) / 1000:.0f} MB"
            )


if __name__ == "__main__":
    main()
