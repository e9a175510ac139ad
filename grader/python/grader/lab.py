"""The grader's program, and the lab that a notebook works in."""

from __future__ import annotations

import base64
import importlib.metadata
import io
import os
import tempfile
import zipfile
from pathlib import Path

# Where a lab is made for a notebook that is in none.
OWN_LAB = "grader-lab"


def program() -> str:
    """Returns the path of the wheel's own `grader`, whose folder need not be on PATH."""
    installed = importlib.metadata.files("cuda-grader") or []
    return next((str(file.locate()) for file in installed if file.parts[-2:] == ("bin", "grader")), "grader")


def find() -> Path:
    """Returns the lab that the current folder is in, or else the notebook's own, which may not exist yet."""
    here = Path.cwd()
    return next(
        (folder for folder in (here, *here.parents) if any(folder.glob("exercises/*/exercise.toml"))), here / OWN_LAB
    )


def unpack(encoded: str) -> None:
    """Adds the files of a notebook from `grader handout` to the lab. Those that are there are kept."""
    lab = find()
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(encoded))) as archive:
        for entry in archive.infolist():
            if not (lab / entry.filename).exists():
                os.chmod(archive.extract(entry, lab), entry.external_attr >> 16 & 0o755)


def save(lab: Path, exercise: str, name: str, text: str) -> Path | None:
    """Writes a cell to a file of an exercise. If that replaces work from outside the notebook, returns a copy of it."""
    folder = lab / "exercises" / exercise
    path, last_saved = folder / name, lab / ".grader" / "notebook" / exercise / name
    known = [file.read_bytes() for file in (last_saved, folder / ".starter" / name) if file.exists()]
    backup = None
    if path.exists() and path.read_bytes() not in (*known, text.encode()):
        backups = lab / ".grader" / "backups"
        backups.mkdir(parents=True, exist_ok=True)
        backup = Path(tempfile.mkdtemp(prefix=f"{exercise}-", dir=backups)) / path.name
        backup.write_bytes(path.read_bytes())
    for file in (path, last_saved):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    return backup
