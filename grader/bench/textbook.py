"""A textbook's programs at a textbook's size, under all checkers."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from .bench import PROGRAMS, Bench, Row, duration, faster, in_turns, need, one_core, two_cores, within
from .device import printed_seconds

SIDE = 1024
FLOATS = 32 << 20


def checked(bench: Bench, cores: tuple[str, ...], program: str, size: int, *options: str) -> Callable[[], float]:
    command = (str(bench.grader), "exec", str(PROGRAMS / program), *options, "--", str(size))
    return partial(printed_seconds, bench, *cores, *command)


def products(bench: Bench) -> Iterator[Row]:
    bench.without_nvcc()
    for work, way, most in (
        ("Product", "PLAIN", 1),
        ("Tiled product", "TILED", 1),
        ("Product as courses write it", "COURSE", 2),
    ):
        bench.run(need("g++"), "-O2", "-x", "c++", f"-D{way}", PROGRAMS / "product.cu", "-o", "plain")
        plain = partial(printed_seconds, bench, *one_core(), "./plain", str(SIDE))
        times = in_turns(1, {"ours": checked(bench, two_cores(), "product.cu", SIDE, f"-D{way}"), "plain": plain})
        yield within(work, times["ours"], "C", times["plain"], most)


def sizes(bench: Bench) -> Iterator[Row]:
    bench.without_nvcc()
    seconds = []
    for floats in (FLOATS, 10 * FLOATS):
        ran = bench.run(*two_cores(), bench.grader, "exec", PROGRAMS / "sum.cu", "--", str(floats), says="seconds ")
        seconds.append(float(ran.printed.split("seconds ")[1].split()[0]))
        on_device = 3 * 4 * floats / 1e6
        ratio, work = ran.megabytes / on_device, f"Sum of {floats >> 20} Mi floats: peak memory"
        beside, verdict = f"device memory, {on_device:.0f} MB", "met" if ratio <= 2 else "missed"
        yield Row(work, f"{ran.megabytes:.0f} MB", beside, f"{ratio:.2f}×", "2×", verdict)
    yield within("The larger sum: time", seconds[1], "the smaller", seconds[0], 11)

    # Neither gets an option such as -D, with which the precompiled headers would not be used.
    twin = (PROGRAMS / "rotate.cu").read_text()
    (bench.lab / "twin.cu").write_text(twin)
    (bench.lab / "racy.cu").write_text(twin.replace("__syncthreads();", ""))

    def run(file: str, status: int) -> float:
        return bench.run(*two_cores(), bench.grader, "exec", file, status=status).seconds

    times = in_turns(11, {"racy": partial(run, "racy.cu", 1), "twin": partial(run, "twin.cu", 0)})
    yield within("A racy kernel launched 5,000 times", times["racy"], "its twin", times["twin"], 1.5)


def cores(bench: Bench) -> Iterator[Row]:
    bench.without_nvcc()
    count = len(os.sched_getaffinity(0))
    for work, way in (("Product", "-DPLAIN"), ("Tiled product", "-DTILED")):
        on = {"one": one_core(), "all": ()}
        times = in_turns(3, {name: checked(bench, on[name], "product.cu", SIDE // 2, way) for name in on})
        work = f"{work} of 512×512 on {count} cores"
        least = {2: 1.8, 16: 10}.get(count)
        if least is None:
            yield Row(work, duration(times["all"]), f"one core, {duration(times['one'])}")
        else:
            yield faster(work, times["all"], "one core", times["one"], least)
