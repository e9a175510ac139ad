"""`make bench`: the grader beside its peers, as a Markdown table. `docs/performance.md` gives the method."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from . import classes, device, edits, explaining, gpu, hints, install, pictures, textbook
from .bench import Bench, Missing, Row

GROUPS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "install": install.first_hint,
    "edits": edits.on_the_cpu_device,
    "program-edits": edits.of_a_program,
    "debug": edits.to_the_debugger,
    "explain": explaining.stories,
    "checked": device.checked,
    "products": textbook.products,
    "sizes": textbook.sizes,
    "cores": textbook.cores,
    "unchecked": device.unchecked,
    "compare": pictures.compare,
    "gpu-edits": edits.on_a_gpu,
    "gpu-blur": gpu.blur,
    "slips": hints.single,
    "two-slips": hints.double,
    "other-slips": hints.unforeseen,
    "class": classes.hundred,
    "class-beside": classes.beside_another,
    "class-page": classes.page,
    "large-class": classes.thousand,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("grader", type=Path, help="an optimised build")
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; all but the last unless given")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}; choose from {', '.join(GROUPS)}")
    print("| Work | Grader | Beside | Ratio | Target | |\n|---|---|---|---|---|---|", flush=True)
    for name in arguments.groups or list(GROUPS)[:-1]:
        with Bench.fresh(arguments.grader) as bench:
            try:
                for row in GROUPS[name](bench):
                    print(row, flush=True)
            except Missing as missing:
                print(Row(name, verdict=f"skipped: {missing}"), flush=True)
    return 0


sys.exit(main())
