"""The grader in a notebook. `%load_ext grader` adds the magics `%grader` and `%%grader`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grader.lab import unpack

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["load_ipython_extension", "unpack"]


def load_ipython_extension(shell: InteractiveShell) -> None:
    # IPython is imported only now, as the wheel does not depend on it.
    from grader.magics import grader

    # IPython's annotation of this method lacks its `self`.
    shell.register_magic_function(grader, "line_cell")  # type: ignore[arg-type]
