"""How often `grader hint` finds the line of a slip, in a student's lab, and how long that takes."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .bench import REPOSITORY, Bench, Row, duration, two_cores
from .slips import NOT_WRITTEN_FOR, WRITTEN_FOR, Kind, Slip, draw, made

OWN_WORK = REPOSITORY / "grader/tests/own-work"
SEED = os.environ.get("SLIPS_SEED", "2")
# Many slips do not compile or do no harm, and another is drawn in their place.
MOST_DRAWS = 8


@dataclass
class Subject:
    """One right file of an exercise, in a lab where the exercise's other files are solved."""

    lab: Path
    exercise: str
    file: str
    text: str


@dataclass
class Result:
    is_found: bool
    is_unproved_and_wrong: bool
    is_placed: bool
    seconds: float


def student_lab(bench: Bench, name: str, host: str) -> Path:
    """The course as a student has it, with the solutions in place of the starters, and none beside them."""
    lab, teacher = bench.lab / name, bench.lab / f"{name}-solved"
    bench.run(bench.grader, "init", lab, "--host", host)
    bench.run(bench.grader, "init", teacher, "--host", host, "--instructor")
    shutil.copytree(
        teacher / "solutions", lab / "exercises", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.toml", "*/")
    )
    return lab


def of_course(lab: Path, file: str) -> list[Subject]:
    paths = sorted(lab.glob(f"exercises/*/{file}"))
    return [Subject(lab, path.parent.name, file, path.read_text()) for path in paths]


def of_programs(bench: Bench) -> list[Subject]:
    """Each program is handed out as a skeleton, so that the starter says nothing of it."""
    teacher, lab, subjects = bench.lab / "programs-solved", bench.lab / "programs", []
    shutil.copytree(bench.lab / "cpp-solved", teacher, symlinks=True)
    for path in sorted(OWN_WORK.glob("programs/*.cu")):
        skeleton = bench.lab / "skeleton" / path.name
        skeleton.parent.mkdir(exist_ok=True)
        skeleton.write_text("int main() {\n    // TODO\n}\n")
        bench.run(bench.grader, "--lab", teacher, "new", path.stem, "--solved", path, "--broken", skeleton)
        subjects.append(Subject(lab, path.stem, path.name, path.read_text()))
    shutil.copytree(teacher, lab, symlinks=True, ignore=shutil.ignore_patterns("solutions", ".grader"))
    return subjects


def gap_around(text: str, line: int) -> range:
    """A statement that is gone leaves a gap, and any line from the code before it to the code after it names that."""
    is_code = [bool(row.split("//")[0].strip()) for row in text.splitlines()]
    if is_code[line - 1]:
        return range(line, line + 1)
    before = max((number for number in range(1, line) if is_code[number - 1]), default=0)
    after = min((number for number in range(line, len(is_code) + 1) if is_code[number - 1]), default=line)
    return range(before + 1, after + 1)


def ask(bench: Bench, subject: Subject, *slips: Slip) -> Result | None:
    """There is no result for slips that do not compile or that pass. No earlier check is on record."""
    path, faulty = subject.lab / "exercises" / subject.exercise / subject.file, made(subject.text, *slips)
    kept = path.read_text()
    for folder in ("history", "hints", "last"):
        shutil.rmtree(subject.lab / ".grader" / folder, ignore_errors=True)
    path.write_text(faulty)
    began = time.perf_counter()
    command = [*two_cores(), str(bench.grader), "hint", subject.exercise, "--all", "--json"]
    ran = subprocess.run(command, cwd=subject.lab, env=bench.environment, capture_output=True, text=True, check=False)
    seconds, answer = time.perf_counter() - began, json.loads(ran.stdout)
    path.write_text(kept)
    if answer.get("hints") == [] or "does not build" in ran.stdout:
        return None
    place = answer.get("place")
    is_found = (
        bool(place)
        and place["file"] == subject.file
        and any(place["line"] in gap_around(faulty, slip.line) for slip in slips)
    )
    shown = "; ".join(f"{slip.kind} at {slip.line}: {slip.text.strip()}" for slip in slips)
    print(
        f"{'found ' if is_found else 'MISSED'} {seconds:4.1f} s {subject.exercise}/{subject.file}: {shown} → {place or answer.get('error')}",
        file=sys.stderr,
    )
    return Result(is_found, bool(place) and not is_found and not place["proved"], bool(place), seconds)


def fails(bench: Bench, subject: Subject, slip: Slip) -> bool:
    path = subject.lab / "exercises" / subject.exercise / subject.file
    kept = path.read_text()
    path.write_text(made(subject.text, slip))
    command = [str(bench.grader), "check", subject.exercise, "--json"]
    ran = subprocess.run(command, cwd=subject.lab, env=bench.environment, capture_output=True, text=True, check=False)
    path.write_text(kept)
    return ran.returncode == 1 and json.loads(ran.stdout)["findings"][0]["kind"] != "compile-error"


def sample(bench: Bench, subjects: list[Subject], kinds: dict[str, Kind], each: int, together: int = 1) -> list[Result]:
    """`each` trials of each subject, with `together` slips on different lines, each of which fails by itself."""
    results = []
    for subject, turn in ((subject, turn) for subject in subjects for turn in range(each)):
        chance = random.Random(f"{SEED} {subject.exercise} {subject.text} {turn} {together} {list(kinds)}")
        chosen: list[Slip] = []
        for slip in filter(None, (draw(subject.text, kinds, chance) for _ in range(MOST_DRAWS * together))):
            if any(slip.line == other.line for other in chosen) or together > 1 and not fails(bench, subject, slip):
                continue
            chosen.append(slip)
            if len(chosen) == together:
                if result := ask(bench, subject, *chosen):
                    results.append(result)
                    break
                chosen.clear()
    return results


def share(work: str, count: int, results: list[Result], least: float | None = None, most: float | None = None) -> Row:
    ratio = count / len(results)
    target = f"{least:.0%}" if least else f"at most {most:.0%}" if most else ""
    verdict = "" if not target else "met" if (least or 0) <= ratio <= (most or 1) else "missed"
    return Row(work, f"{count} of {len(results)}", "", f"{ratio:.0%}", target, verdict)


def found(work: str, results: list[Result], least: float | None = None) -> Row:
    return share(work, sum(result.is_found for result in results), results, least)


def misled(work: str, results: list[Result], most: float | None = None) -> Row:
    return share(work, sum(result.is_unproved_and_wrong for result in results), results, most=most)


def subjects(bench: Bench) -> dict[str, list[Subject]]:
    bench.without_nvcc()
    rust, cpp = student_lab(bench, "rust", "rust"), student_lab(bench, "cpp", "cpp")
    own = [Subject(rust, path.stem, "kernel.cu", path.read_text()) for path in sorted(OWN_WORK.glob("kernels/*.cu"))]
    return {
        "the labs' kernels": of_course(rust, "kernel.cu"),
        "kernels written from scratch": own,
        "Rust hosts": of_course(rust, "host.rs"),
        "C++ hosts": of_course(cpp, "host.cu"),
        "program exercises": of_programs(bench),
    }


def single(bench: Bench) -> Iterator[Row]:
    everything: list[Result] = []
    for (name, group), each in zip(subjects(bench).items(), (3, 3, 1, 1, 4)):
        results = sample(bench, group, WRITTEN_FOR, each)
        everything += results
        yield found(f"The line of one slip, in {name}", results)
    yield found("The line of one slip, in all", everything, 0.9)
    yield misled("An unproved wrong line", everything, 0.02)
    times = [result.seconds for result in everything]
    for work, seconds, most in (("The median hint", statistics.median(times), 5), ("The slowest hint", max(times), 30)):
        yield Row(work, duration(seconds), "", "", duration(most), "met" if seconds <= most else "missed")


def double(bench: Bench) -> Iterator[Row]:
    groups = subjects(bench)
    results = sample(
        bench, groups["the labs' kernels"] + groups["kernels written from scratch"], WRITTEN_FOR, 1, together=2
    )
    yield found("One line of two slips", results, 0.7)
    yield misled("An unproved wrong line, with two slips", results)


def unforeseen(bench: Bench) -> Iterator[Row]:
    groups = subjects(bench)
    results = sample(bench, groups["the labs' kernels"] + groups["kernels written from scratch"], NOT_WRITTEN_FOR, 1)
    yield found("The line of a slip of a kind that the search was not written for", results)
    yield misled("An unproved wrong line, with such a slip", results)
