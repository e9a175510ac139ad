"""A scratch lab, timed commands, and the rows of the table."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = Path(__file__).resolve().parent / "programs"
BLUR = REPOSITORY / "solutions/tp0/kernel.cu"


class Missing(Exception):
    """A peer or a GPU that this machine lacks."""


@dataclass
class Row:
    work: str
    ours: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join(astuple(self))} |"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return "0"


def within(work: str, ours: float, peer: str, theirs: float, most: float) -> Row:
    """The grader may take `most` times as long as the peer."""
    verdict = "met" if ours <= most * theirs else "missed"
    return Row(work, duration(ours), f"{peer}, {duration(theirs)}", f"{ours / theirs:.2f}×", f"{most:g}×", verdict)


def faster(work: str, ours: float, peer: str, theirs: float, least: float) -> Row:
    verdict = "met" if theirs >= least * ours else "missed"
    ratio, target = f"{theirs / ours:.3g}× faster", f"{least:g}× faster"
    return Row(work, duration(ours), f"{peer}, {duration(theirs)}", ratio, target, verdict)


def limited(work: str, figure: float, shown: str, most: float, unit: str) -> Row:
    return Row(work, shown, target=f"{most:g} {unit}", verdict="met" if figure <= most else "missed")


def need(program: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise Missing(f"{program} is not installed")
    return found


@dataclass
class Ran:
    seconds: float
    printed: str
    megabytes: float


def in_turns(rounds: int, works: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Each one's median after a warm-up. They take turns, so that a busy spell slows all alike."""
    times = [[work() for work in works.values()] for _ in range(rounds + 1)][1:]
    return {name: statistics.median(column) for name, column in zip(works, zip(*times))}


@dataclass
class Bench:
    grader: Path
    lab: Path
    environment: dict[str, str]

    @classmethod
    @contextmanager
    def fresh(cls, grader: Path) -> Iterator["Bench"]:
        with tempfile.TemporaryDirectory() as folder:
            cache = {"GRADER_CACHE": str(REPOSITORY / "target/bench-cache")}
            bench = cls(grader.resolve(), Path(folder), cache | dict(os.environ))
            bench.run(bench.grader, "init", ".", "--instructor")
            yield bench

    def run(self, *words: str | Path, status: int = 0, says: str = "") -> Ran:
        """A run that ends otherwise, or does not say this, measures nothing."""
        with tempfile.TemporaryFile("w+") as output:
            began = time.perf_counter()
            child = subprocess.Popen(words, cwd=self.lab, env=self.environment, stdout=output, stderr=output)
            _, code, usage = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(code)
            output.seek(0)
            printed = output.read()
        if child.returncode != status or says not in printed:
            raise SystemExit(f"{' '.join(map(str, words))} ended with {child.returncode}:\n{printed}")
        return Ran(seconds, printed, usage.ru_maxrss * 1024 / 1e6)

    def in_chromium(self, page: Path, says: str) -> str:
        """The page's document once it has loaded."""
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={self.lab / 'profile'}", "--dump-dom"]
        return self.run(need("chromium"), *flags, page, says=says).printed

    def seed(self, bugs: str) -> None:
        self.run(self.grader, "seed", "tp0", "--only", bugs)

    def without_nvcc(self) -> None:
        self.environment |= {"GRADER_NVCC": "none", "CUDA_VISIBLE_DEVICES": ""}

    def need_a_gpu(self) -> None:
        if not self.run(self.grader, "probe-gpu").printed.split()[1].startswith('"Ok"'):
            raise Missing("there is no GPU")


def two_cores() -> tuple[str, ...]:
    """Words that keep a command on this machine's first two cores."""
    return (need("taskset"), "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2])))


def one_core() -> tuple[str, ...]:
    return (need("taskset"), "-c", str(min(os.sched_getaffinity(0))))
