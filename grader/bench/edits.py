"""From an edit of an exercise to its verdict."""

import uuid
from collections.abc import Iterator
from functools import partial

from .bench import BLUR, PROGRAMS, REPOSITORY, Bench, Row, in_turns, need, two_cores, within

HINT, PASS = ("third", 1, "stage 4 of 6"), ("none", 0, "Pass: ")


def check(bench: Bench, state: tuple[str, int, str], edited: str | None, *words: str) -> float:
    """With a comment that no cache has seen at the end of one file, or right after a check of the same files."""
    bugs, status, says = state
    command = (*words, "check", "tp0")
    bench.seed(bugs)
    if edited is None:
        bench.run(*command, status=status)
    else:
        with (bench.lab / "exercises/tp0" / edited).open("a") as file:
            file.write(f"// {uuid.uuid4()}\n")
    return bench.run(*command, status=status, says=says).seconds


def on_the_cpu_device(bench: Bench) -> Iterator[Row]:
    nvcc, grader = (*two_cores(), need("nvcc")), (*two_cores(), str(bench.grader))
    bench.without_nvcc()
    works = [
        ("Kernel edit to a hint", HINT, "kernel.cu", 0.4),
        ("Kernel edit to a pass", PASS, "kernel.cu", 0.8),
        ("Host edit to a hint", HINT, "host.rs", 2),
        ("Host edit to a pass", PASS, "host.rs", 1.5),
        ("Nothing changed, a hint", HINT, None, 0.1),
        ("Nothing changed, a pass", PASS, None, 0.1),
    ]
    ours = {name: partial(check, bench, state, edited, *grader) for name, state, edited, _ in works}
    times = in_turns(11, ours | {"nvcc": lambda: bench.run(*nvcc, "-g", "-G", "-cubin", BLUR).seconds})
    for name, _, _, most in works:
        yield within(name, times[name], "nvcc", times["nvcc"], most)


def to_the_debugger(bench: Bench) -> Iterator[Row]:
    """Only a photograph is high enough to show this mistake, so the thread to stop in comes late in a large launch."""
    need("gdb")
    bench.without_nvcc()
    bench.seed("none")
    kernel, store = bench.lab / "exercises/tp0/kernel.cu", "for (int c = 0; c < CHANNELS; c++) out["
    text = kernel.read_text().replace(store, f"if (y > 280) count++;\n{store}")

    def after_an_edit(*words: str, status: int, says: str) -> float:
        kernel.write_text(f"{text}// {uuid.uuid4()}\n")
        return bench.run(*two_cores(), bench.grader, *words, status=status, says=says).seconds

    checking = partial(after_an_edit, "check", "tp0", status=1, says="cat-1")
    debugging = partial(after_an_edit, "debug", "tp0", "--", "-batch", status=0, says="kernel.cu:")
    times = in_turns(5, {"check": checking, "debug": debugging})
    yield within("`debug` to its first stop", times["debug"], "a check", times["check"], 2)


def of_a_program(bench: Bench) -> Iterator[Row]:
    """A one-file lab in C++, on a machine with nvcc and on one without."""
    nvcc, grader = (*two_cores(), need("nvcc")), (*two_cores(), str(bench.grader), "--device=cpu")
    given, source = REPOSITORY / "grader/tests/labs/stencil", bench.lab / "exercises/stencil/stencil.cu"
    bench.run(*grader, "new", "stencil", "--solved", given / "solved", "--broken", given / "broken")

    def hint(*environment: str) -> float:
        with source.open("a") as file:
            file.write(f"// {uuid.uuid4()}\n")
        return bench.run("env", *environment, *grader, "check", "stencil", status=1, says="stage 1 of 3").seconds

    ours = {
        "C++ lab's edit to a hint": partial(hint, "GRADER_NVCC=none"),
        "The same where nvcc is installed": partial(hint),
    }
    times = in_turns(11, {**ours, "nvcc": lambda: bench.run(*nvcc, "-g", "-G", source, "-o", "stencil").seconds})
    for name in ours:
        yield within(name, times[name], "nvcc", times["nvcc"], 1)


def on_a_gpu(bench: Bench) -> Iterator[Row]:
    bench.need_a_gpu()
    nvcc, grader = need("nvcc"), (str(bench.grader), "--device=gpu")
    need("compute-sanitizer")

    def by_hand() -> float:
        build = bench.run(nvcc, "-g", "-G", "-arch=native", BLUR, PROGRAMS / "by-hand.cu", "-o", "blur")
        return build.seconds + sum(bench.run("./blur", level).seconds for level in ("1", "10", "20"))

    with_every_tool = ("none", 0, "memcheck, racecheck, initcheck and synccheck found nothing")
    hint, passing = (partial(check, bench, state, "kernel.cu", *grader) for state in (HINT, with_every_tool))
    times = in_turns(7, {"hint": hint, "pass": passing, "by hand": by_hand})
    yield within("Kernel edit to a hint, on a GPU", times["hint"], "by hand", times["by hand"], 0.35)
    yield within("Kernel edit to a pass, on a GPU", times["pass"], "by hand", times["by hand"], 0.6)
