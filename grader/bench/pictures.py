"""`grader compare` beside odiff and ImageMagick."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bench import REPOSITORY, Bench, Row, faster, in_turns, need

ODIFF = "odiff-bin@4.5.0"
SIZES = {"4K": (3840, 2160), "8K": (7680, 4320)}


def odiff(bench: Bench) -> Path:
    """The program itself, past its launcher in JavaScript."""
    folder, program = REPOSITORY / "target/odiff", "node_modules/@odiff/*/odiff"
    if not any(folder.glob(program)):
        bench.run(need("npm"), "install", "--prefix", folder, ODIFF)
    return next(folder.glob(program))


def seconds(bench: Bench, status: int, *words: str | Path) -> float:
    return bench.run(*words, status=status).seconds


def compare(bench: Bench) -> Iterator[Row]:
    convert, magick, other = need("convert"), need("compare"), odiff(bench)
    memory = []
    for size, (width, height) in SIZES.items():
        bench.run(convert, "inputs/coffee.png", "-resize", f"{width}x{height}!", "-strip", "PNG24:a.png")
        shutil.copy(bench.lab / "a.png", bench.lab / "equal.png")
        bench.run(convert, "a.png", "-evaluate", "multiply", "0.98", "-strip", "PNG24:different.png")
        for name, differs in (("equal", 0), ("different", 1)):
            pair = ("a.png", f"{name}.png")
            works = {
                "ours": partial(seconds, bench, differs, bench.grader, "compare", *pair),
                "odiff": partial(seconds, bench, 22 * differs, other, "--threshold=0", *pair),
                "ImageMagick": partial(seconds, bench, differs, magick, "-metric", "AE", *pair, "null:"),
            }
            times = in_turns(7, works)
            for peer in ("odiff", "ImageMagick"):
                yield faster(f"Compare {size}, {name}", times["ours"], peer, times[peer], 1)
        memory.append(bench.run(bench.grader, "compare", "a.png", "different.png", status=1).megabytes)
    small, large = memory
    verdict = "met" if large <= 4 * small else "missed"
    yield Row("Its memory at 8K", f"{large:.0f} MB", f"4K, {small:.0f} MB", f"{large / small:.2f}×", "4×", verdict)
