"""`grader grade`, on classes in which no two students have the same kernel or the same host."""

import json
import os
import shutil
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .bench import Bench, Row, duration, two_cores, within

STAGES = ("build", "runtime", "one-row", "third", "half", "passes")
SOLVED = len(STAGES)
# Half have solved it, and the others are spread over the stages.
MIXED = [*range(SOLVED), *[SOLVED] * SOLVED]


def own_megabytes(grader: Path) -> float:
    """Of all running processes of the grader itself, without the compilers and hosts that they start."""
    pages = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "exe").readlink() == grader:
                pages += int((process / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def grade(bench: Bench, students: int, cleared: Sequence[int]) -> tuple[float, float]:
    """The time, and the most memory. `cleared` gives, in turn, how many stages each student is past."""
    folder = bench.lab / str(uuid.uuid4())
    wanted = {f"test-{number:04}": cleared[number % len(cleared)] for number in range(students)}
    for count in set(cleared):
        bench.seed(",".join(STAGES[count:]) or "none")
        for student in (student for student in wanted if wanted[student] == count):
            (own := folder / "class" / student).mkdir(parents=True)
            shutil.copy(bench.lab / "exercises/tp0/Makefile", own)
            for name in ("kernel.cu", "host.rs"):
                (own / name).write_text(f"{(bench.lab / 'exercises/tp0' / name).read_text()}// {student}\n")
    samples, ended = [0.0], threading.Event()

    def sample() -> None:
        while not ended.wait(0.25):
            samples.append(own_megabytes(bench.grader))

    threading.Thread(target=sample, daemon=True).start()
    words = ("grade", str(folder / "class"), "--exercise=tp0", "--out", str(folder / "out"))
    seconds = bench.run(*two_cores(), bench.grader, *words).seconds
    ended.set()
    grades = json.loads((folder / "out/grades.json").read_text())["grades"]
    if {grade["student"]: grade["score"] for grade in grades} != wanted:
        raise SystemExit(f"The class of {students} got wrong grades.")
    return seconds, max(samples)


def prepare(bench: Bench) -> None:
    bench.without_nvcc()
    grade(bench, 1, [SOLVED])


def limited(work: str, figure: float, shown: str, most: float, unit: str) -> Row:
    return Row(work, shown, target=f"{most:g} {unit}", verdict="met" if figure <= most else "missed")


def hundred(bench: Bench) -> Iterator[Row]:
    prepare(bench)
    for name, cleared in (("mixed", MIXED), ("all solved", [SOLVED])):
        seconds, _ = grade(bench, 100, cleared)
        yield limited(f"100 submissions, {name}", seconds, duration(seconds), 90, "s")


def thousand(bench: Bench) -> Iterator[Row]:
    prepare(bench)
    (small, _), (large, megabytes) = (grade(bench, students, MIXED) for students in (100, 1000))
    yield within("1,000 submissions, mixed", large, "100", small, 11)
    yield limited("The grader's memory meanwhile", megabytes, f"{megabytes:.0f} MB", 200, "MB")
