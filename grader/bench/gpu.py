"""fast-blur's solution beside NPP and a copy, and the steps that lead to it."""

from collections.abc import Iterator

from .bench import PROGRAMS, REPOSITORY, Bench, Row, duration, faster, need, within

STEPS = ("naive", "reuse", "separable", "sliding")


def blur(bench: Bench) -> Iterator[Row]:
    bench.need_a_gpu()
    folder = REPOSITORY / "solutions/fast-blur"
    words = ("-O3", "-arch=native", "-I", str(folder), "-lnppif", "-lnppc", "-o", "blurs")
    bench.run(need("nvcc"), PROGRAMS / "blurs.cu", *words)
    lines = [line.split() for line in bench.run("./blurs").printed.splitlines()]
    times = {(name, int(radius)): float(seconds) for name, radius, seconds in lines}
    for radius, least in ((2, 3), (10, 20)):
        yield faster(f"fast-blur, radius {radius}", times["solution", radius], "NPP", times["npp", radius], least)
    yield within("fast-blur, radius 2", times["solution", 2], "a copy", times["copy", 2], 3)
    for step in STEPS:
        yield Row(f"Its step `{step}`, radius 2 and 10", ", ".join(duration(times[step, radius]) for radius in (2, 10)))
