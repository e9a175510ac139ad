"""From the wheel to a first hint."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .bench import REPOSITORY, Bench, Missing, Row, duration, limited, two_cores


def first_hint(_: Bench) -> Iterator[Row]:
    wheel = next((REPOSITORY / "target/dist").glob("*.whl"), None)
    if wheel is None:
        raise Missing("`make dist` has not run")
    installs, hints = [], []
    for _round in range(5):
        with tempfile.TemporaryDirectory() as folder:
            # An empty home, and neither cargo nor nvcc.
            home = Path(folder)
            student = Bench(home / "bin/grader", home, {"HOME": folder, "PATH": "/usr/bin:/bin", "GRADER_NVCC": "none"})
            student.run(sys.executable, "-m", "venv", home)
            installs.append(student.run(*two_cores(), home / "bin/pip", "install", "--no-index", wheel).seconds)
            init = student.run(*two_cores(), student.grader, "init", "lab", "--host", "cpp")
            check = student.run(*two_cores(), student.grader, "--lab", "lab", "check", status=1, says="Hint 1 of 3")
            hints.append(init.seconds + check.seconds)
    yield Row("`pip install` of the wheel", duration(statistics.median(installs)))
    seconds = statistics.median(hints)
    yield limited("Then `init --host cpp` and a first hint", seconds, duration(seconds), 20, "s")
