"""The CPU device: under all checkers beside Oclgrind, and under none beside plain C."""

import json
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bench import BLUR, PROGRAMS, Bench, Row, duration, faster, in_turns, need, one_core, two_cores, within

THREADS = 256
OPENCL = [
    (r'extern "C" __global__', "kernel"),
    (r"(const unsigned char\*|unsigned char\*|const int\*|int\*) ", r"global \1 "),
    (r"constexpr int (\w+) = (\w+);", r"#define \1 \2"),
    (r"__shared__", "local"),
    (r"__syncthreads\(\)", "barrier(CLK_LOCAL_MEM_FENCE)"),
    (r"threadIdx\.x", "get_local_id(0)"),
    (r"blockIdx\.x", "get_group_id(0)"),
    (r"blockDim\.x", "get_local_size(0)"),
]


def oclgrind(bench: Bench, kernel: Path, name: str, threads: int, arguments: str) -> float:
    """The same kernel, word for word in OpenCL. The time to start and to compile it is taken off."""
    text = kernel.read_text()
    for cuda, opencl in OPENCL:
        text = re.sub(cuda, opencl, text)
    (bench.lab / "kernel.cl").write_text(text)

    def run(threads: int, group: int) -> float:
        (bench.lab / "run.sim").write_text(f"kernel.cl\n{name}\n{threads} 1 1\n{group} 1 1\n{arguments}\n")
        ran = bench.run(*one_core(), need("oclgrind-kernel"), "--data-races", "run.sim")
        if ran.printed.strip():
            raise SystemExit(f"Oclgrind objects to {name}:\n{ran.printed[:2000]}")
        return ran.seconds

    return run(threads, THREADS) - run(THREADS, THREADS)


def checked(bench: Bench) -> Iterator[Row]:
    need("oclgrind-kernel")
    bench.without_nvcc()
    width, height, radius, values = 256, 96, 3, 1 << 18
    picture, scalar = f"<size={3 * width * height} uchar fill=7>", "<size=4 int>"
    blur = f"{picture}\n{picture}\n{scalar} {width}\n{scalar} {height}\n{scalar} {radius}"
    sums = f"<size={4 * values} int fill=1>\n<size={4 * values // THREADS} int fill=0>"
    for work, kernel, name, threads, arguments, words, least in [
        ("blur, a pixel", BLUR, "gpuBlur", width * height, blur, (width, height, radius), 1000),
        ("reduction, a value", PROGRAMS / "reduce.cu", "reduce", values, sums, (values,), 100),
    ]:
        build = (bench.grader, "exec", PROGRAMS / "checked.cu", "--pre-include", kernel, f"-D{name.upper()}")
        ours = partial(printed_seconds, bench, *two_cores(), *build, "--", *map(str, words))
        times = in_turns(3, {"ours": ours, "theirs": partial(oclgrind, bench, kernel, name, threads, arguments)})
        yield faster(f"All checkers: {work}", times["ours"] / threads, "Oclgrind", times["theirs"] / threads, least)


def printed_seconds(bench: Bench, *words: str | Path) -> float:
    return float(bench.run(*words, says="seconds ").printed.split("seconds ")[1].split()[0])


def unchecked(bench: Bench) -> Iterator[Row]:
    bench.without_nvcc()
    bench.seed("none")
    width, height, radius = 1024, 768, 3
    manifest = bench.lab / "exercises/tp0/exercise.toml"
    kept = [part for part in manifest.read_text().split("\n\n") if not part.startswith("[[bench]]")]
    inputs = f'inputs = [{{ generate = "noise", width = {width}, height = {height} }}]'
    kept.append(f'[[bench]]\nname = "noise"\n{inputs}\nparameters = {{ level = 1, radius = {radius} }}\n')
    manifest.write_text("\n\n".join(kept))
    bench.run(need("gcc"), "-O2", PROGRAMS / "blur.c", "-o", "plain")

    def ours(*words: str) -> float:
        ran = bench.run(*words, bench.grader, "bench", "tp0", "--json")
        return float(json.loads(ran.printed)["rows"][0]["kernel_ms"]) / 1000

    plain = partial(printed_seconds, bench, *one_core(), "./plain", str(width), str(height), str(radius))
    times = in_turns(5, {"one": partial(ours, *one_core()), "all": ours, "plain": plain})
    one, every, in_c = (times[name] / (width * height) for name in ("one", "all", "plain"))
    yield within("Unchecked blur on one core, a pixel", one, "C", in_c, 1.3)
    cores = len(os.sched_getaffinity(0))
    yield Row(f"The same on {cores} cores", duration(every), f"one core, {duration(one)}", f"{one / every:.2f}× faster")
