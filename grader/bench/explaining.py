"""`grader explain`, beside a check of the same case, and its page in Chromium."""

import re
import statistics
import uuid
from collections.abc import Iterator
from functools import partial

from .bench import Bench, Row, duration, in_turns, limited, need, two_cores, within

# It keeps the browser from dumping the document before the page has drawn its first view.
WAIT = """<script>
const held = document.body.appendChild(document.createElement("iframe")).contentDocument;
held.open();
new MutationObserver(() => held.close()).observe(document.body, { attributeFilter: ["data-ready"] });
</script>"""


def keep_only(manifest: str, case: str) -> str:
    """Without the other cases, and without the stages and the benchmarks, which name them."""
    sections = re.split(r"^(?=\[\[)", manifest, flags=re.MULTILINE)
    unwanted = ("[[case]]", "[[stage]]", "[[bench]]")
    return "".join(it for it in sections if not it.startswith(unwanted) or it.startswith(f'[[case]]\nname = "{case}"'))


def stories(bench: Bench) -> Iterator[Row]:
    need("chromium")
    bench.without_nvcc()
    bench.seed("none")
    kernel, manifest = (bench.lab / "exercises/tp0" / name for name in ("kernel.cu", "exercise.toml"))
    narrow, whole = kernel.read_text().replace("nx <= x + radius", "nx < x + radius"), manifest.read_text()

    def after_an_edit(*words: str, status: int, says: str) -> float:
        kernel.write_text(f"{narrow}// {uuid.uuid4()}\n")
        return bench.run(*two_cores(), bench.grader, *words, status=status, says=says).seconds

    for case, name in (("landscape", "a small case"), ("cat-1", "a photograph"), ("cat-10", "ten passes over it")):
        manifest.write_text(keep_only(whole, case))
        checking = partial(after_an_edit, "check", "tp0", status=1, says=case)
        explaining = partial(after_an_edit, "explain", "tp0", status=0, says="It comes from")
        times = in_turns(7, {"check": checking, "explain": explaining})
        yield within(f"The story of a value, in {name}", times["explain"], "a check", times["check"], 3)

    manifest.write_text(whole)
    page = bench.lab / "page.html"
    bench.run(bench.grader, "explain", "tp0", "--case", "cat-1", "--at", "200,150", "--html", page)
    megabytes = page.stat().st_size / 1e6
    yield limited("The page of a photograph", megabytes, f"{megabytes:.1f} MB", 5, "MB")
    page.write_text(page.read_text() + WAIT)
    shown = [bench.in_chromium(page, says='data-ready="') for _ in range(6)][1:]
    seconds = statistics.median(float(text.split('data-ready="')[1].split('"')[0]) for text in shown) / 1000
    yield limited("Opening it", seconds, duration(seconds), 1, "s")
