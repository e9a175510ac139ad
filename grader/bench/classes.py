"""`grader grade`, on classes in which no two students have the same kernel or the same host."""

import json
import os
import re
import shutil
import statistics
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .bench import Bench, Missing, Row, duration, limited, need, two_cores, within

STAGES = ("build", "runtime", "one-row", "third", "half", "passes")
SOLVED = len(STAGES)
# Half have solved it, and the others are spread over the stages.
MIXED = [*range(SOLVED), *[SOLVED] * SOLVED]
# One for each of the first five stages.
OWN_FIXES = (
    ("sm_75", "sm_86"),
    ("block_dim: (THREADS, 1, 1)", "block_dim: (256, 1, 1)"),
    ("blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x + blockDim.x * blockIdx.x"),
    ("height * CHANNELS", "height * 3"),
    ("pixels.div_ceil(THREADS)", "(pixels + THREADS - 1) / THREADS"),
)
# It makes the browser lay the page out, and then says how many milliseconds have passed since it began to load it.
STOPWATCH = "<script>onload = () => { document.body.offsetHeight; document.title = `${performance.now()} ms` }</script>"


def own_megabytes(grader: Path) -> float:
    """Of all running processes of the grader itself, without the compilers and hosts that they start."""
    pages = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "exe").readlink() == grader:
                pages += int((process / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def in_own_words(text: str) -> str:
    """Fixes that are not the solution's, and other names."""
    for solved, own in OWN_FIXES:
        text = text.replace(solved, own)
    return re.sub(r"\b(offset|neighbour|pixels|blocks)\b", r"my_\1", text)


def grade(
    bench: Bench, students: int, cleared: Sequence[int], reword: Callable[[str], str] = str
) -> tuple[float, float]:
    """The time, and the most memory. `cleared` gives, in turn, how many stages each student is past."""
    folder = bench.lab / str(uuid.uuid4())
    wanted = {f"test-{number:04}": cleared[number % len(cleared)] for number in range(students)}
    for count in set(cleared):
        bench.seed(",".join(STAGES[count:]) or "none")
        for student in (student for student in wanted if wanted[student] == count):
            (own := folder / "class" / student).mkdir(parents=True)
            (own / "Makefile").write_text(reword((bench.lab / "exercises/tp0/Makefile").read_text()))
            for name in ("kernel.cu", "host.rs"):
                (own / name).write_text(f"{reword((bench.lab / 'exercises/tp0' / name).read_text())}// {student}\n")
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


def hundred(bench: Bench) -> Iterator[Row]:
    prepare(bench)
    for name, cleared in (("mixed", MIXED), ("all solved", [SOLVED])):
        seconds, _ = grade(bench, 100, cleared)
        yield limited(f"100 submissions, {name}", seconds, duration(seconds), 90, "s")


def beside_another(bench: Bench) -> Iterator[Row]:
    """Beside the build of the grader that GRADER_PEER names."""
    if "GRADER_PEER" not in os.environ:
        raise Missing("GRADER_PEER names no other grader")
    peer = replace(bench, grader=Path(os.environ["GRADER_PEER"]).resolve(), environment=dict(bench.environment))
    prepare(bench)
    prepare(peer)
    for name, reword in (("mixed", str), ("mixed, in their own words", in_own_words)):
        theirs, ours = (grade(side, 100, MIXED, reword)[0] for side in (peer, bench))
        yield within(f"100 submissions, {name}", ours, "the other grader", theirs, 0.5)


def page(bench: Bench) -> Iterator[Row]:
    need("chromium")
    prepare(bench)
    for number in range(300):
        if number < len(MIXED):
            bench.seed(",".join(STAGES[MIXED[number] :]) or "none")
        source = bench.lab / ("exercises/tp0" if number < len(MIXED) else f"class/test-{number % len(MIXED)}")
        shutil.copytree(source, bench.lab / f"class/test-{number}")
    bench.run(bench.grader, "grade", "class", "--exercise=tp0", "--out", "out")
    (timed := bench.lab / "out/timed.html").write_text((bench.lab / "out/index.html").read_text() + STOPWATCH)
    shown = [bench.in_chromium(timed, says=" ms</title>") for _ in range(6)][1:]
    seconds = statistics.median(float(text.split(" ms</title>")[0].rsplit(">", 1)[1]) for text in shown) / 1000
    yield limited("Opening the page of 300 students", seconds, duration(seconds), 1, "s")


def thousand(bench: Bench) -> Iterator[Row]:
    prepare(bench)
    (small, _), (large, megabytes) = (grade(bench, students, MIXED) for students in (100, 1000))
    yield within("1,000 submissions, mixed", large, "100", small, 11)
    yield limited("The grader's memory meanwhile", megabytes, f"{megabytes:.0f} MB", 200, "MB")
