"""`%grader` and `%%grader`."""

from __future__ import annotations

import json
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from IPython.core.error import UsageError
from IPython.display import display

from grader import lab

# These work without a lab, and the others make one if there is none.
WITHOUT_A_LAB = {"exec", "init", "doctor", "devices", "bandwidth", "compare", "help", "--help", "--version"}
# These need a terminal.
INTERACTIVE = {"debug", "watch", "lsp"}


def grader(line: str, cell: str | None = None) -> None:
    """Run the grader.

    %%grader check EXERCISE [FILE] [OPTIONS]   saves the cell as the exercise's kernel, or as FILE, and checks it
    %%grader exec [OPTIONS] [-- ARGUMENTS]     runs the cell as a whole program, under the checkers
    %grader COMMAND ...                        runs any other command, such as `hint tp0` or `list`
    """
    try:
        command, *words = shlex.split(line) or ["help"]
    except ValueError as error:
        raise UsageError(f"{error} in `{line}`") from None
    if command in INTERACTIVE:
        raise UsageError(f"`grader {command}` needs a terminal. In a notebook, try `%grader explain`.")
    if cell is None and command in WITHOUT_A_LAB:
        run([command, *words])
    elif cell is None and command == "check":
        check(open_lab(), words)
    elif cell is None:
        run(["--lab", str(open_lab()), command, *words])
    elif command == "check":
        check_cell(words, cell)
    elif command == "exec":
        execute_cell(words, cell)
    else:
        raise UsageError(f"A cell can be given to `check` or `exec`. For `{command}`, use one % and no cell.")


def run(words: list[str], answer_is_json: bool = False, hidden: str = "") -> str:
    """Shows what the grader prints as it comes, without `hidden`. With `answer_is_json`, returns its standard output instead."""
    with tempfile.TemporaryFile() as answer:
        shown = subprocess.PIPE
        output, errors = (answer.fileno(), shown) if answer_is_json else (shown, subprocess.STDOUT)
        with subprocess.Popen(
            [lab.program(), *words],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
        ) as child:
            try:
                for printed in child.stdout or child.stderr or []:
                    print(printed.replace(hidden, ""), end="", flush=True)
            except KeyboardInterrupt:
                # The grader then ends the student's program too.
                child.send_signal(signal.SIGINT)
                raise
        answer.seek(0)
        return answer.read().decode()


def open_lab() -> Path:
    root = lab.find()
    if not (root / "exercises").is_dir():
        run(["init", str(root), "--host", "cpp"], answer_is_json=True)
    return root


def check(root: Path, words: list[str]) -> None:
    if {"--json", "--help", "-h"} & set(words):
        run(["--lab", str(root), "check", *words])
    elif bundle := run(["--lab", str(root), "check", "--notebook", *words], answer_is_json=True):
        display(json.loads(bundle), raw=True)  # type: ignore[no-untyped-call]


def check_cell(words: list[str], cell: str) -> None:
    root = open_lab()
    listed = json.loads(run(["--lab", str(root), "list", "--json"], answer_is_json=True))
    editable = {row["name"]: row["editable"] for row in listed.get("exercises", [])}
    if not words or words[0] not in editable:
        raise UsageError(f"Name the exercise first, as in `%%grader check tp0`. This lab has: {', '.join(editable)}.")
    exercise, *options = words
    files = editable[exercise]
    if not files:
        # Its manifest cannot be read, and the check says why.
        return check(root, words)
    if options and not options[0].startswith("-"):
        name = options.pop(0)
    else:
        name = files[0] if len(files) == 1 else "kernel.cu"
    if name not in files:
        raise UsageError(f"Name the cell's file after `{exercise}`. It must be one of: {', '.join(files)}.")
    if backup := lab.save(root, exercise, name, cell):
        print(f"{name} had been changed outside this notebook. That version is now {backup}.", file=sys.stderr)
    check(root, [exercise, *options])


def execute_cell(words: list[str], cell: str) -> None:
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        source = Path(folder) / "cell.cu"
        # The magic has the cell's first line, and so the findings' line numbers are the cell's.
        source.write_text("\n" + cell, encoding="utf-8")
        run(["exec", str(source), "-I", str(Path.cwd()), *words], hidden=f"{folder}/")
