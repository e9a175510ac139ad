"""Gives gdb on the CPU device cuda-gdb's `cuda block … thread …`. `device/src/debugger.rs` is the other side."""

from __future__ import annotations

import contextlib
import json
import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

import gdb

RUNS, WAITS, RETURNS = range(3)
STEPPING = ("next", "step", "until", "advance", "finish")


class Focus(NamedTuple):
    launch: int
    block: tuple[int, ...]
    thread: tuple[int, ...]

    def __str__(self) -> str:
        block, thread = (",".join(map(str, index)) for index in (self.block, self.thread))
        return f"launch {self.launch}, block ({block}), thread ({thread})"

    def order(self) -> tuple[int, ...]:
        return (self.launch, *reversed(self.block), *reversed(self.thread))


class Session:
    moving = False
    made: gdb.Breakpoint
    announced: Focus | None = None
    # The student's breakpoints with their own conditions, while a step confines them to one thread.
    confined: tuple[tuple[gdb.Breakpoint, str | None], ...] = ()


def is_running() -> bool:
    return gdb.selected_inferior().pid != 0


def evaluate(expression: str) -> gdb.Value:
    """As C, though the frame may be the Rust host's."""
    language = gdb.parameter("language")
    gdb.execute("set language c", to_string=True)
    try:
        return gdb.parse_and_eval(expression)
    finally:
        gdb.execute(f"set language {language}", to_string=True)


def address_of(symbol: str) -> int:
    return int(evaluate(f"(unsigned long)&{symbol}"))


def state() -> tuple[int, ...]:
    """The launch's number, its launcher's address, and the latest turn of the thread in focus."""
    return struct.unpack("3Q", bytes(gdb.selected_inferior().read_memory(address_of("graderState"), 24)))


def built_in(name: str) -> tuple[int, ...]:
    value = evaluate(name)
    return tuple(int(value[axis]) for axis in "xyz")


def frames() -> Iterator[gdb.Frame]:
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def is_launcher(frame: gdb.Frame) -> bool:
    return re.search(r"__grader::(Invoker|invoke_closure)", frame.name() or "") is not None


def kernel_frames() -> list[gdb.Frame]:
    """The running CUDA thread's own calls, innermost first. None in host code."""
    inner: list[gdb.Frame] = []
    with contextlib.suppress(gdb.error):
        for frame in frames():
            if is_launcher(frame):
                while inner and inner[-1].type() == gdb.INLINE_FRAME:
                    inner.pop()
                return inner
            inner.append(frame)
    return []


def is_own(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    return table is not None and not re.search(r"/support/[0-9a-f]{24}/|^/usr/", table.filename)


def current() -> Focus | None:
    return Focus(state()[0], built_in("blockIdx"), built_in("threadIdx")) if is_running() and kernel_frames() else None


def announce() -> None:
    focus = current()
    if focus is not None and focus != Session.announced:
        print(f"[Switching focus to CUDA {focus}]")
    Session.announced = focus


@contextlib.contextmanager
def moving() -> Iterator[None]:
    """Only this module's breakpoints stop the program meanwhile, and they do so silently."""
    enabled = [point for point in gdb.breakpoints() if point.enabled and point.visible]
    for point in enabled:
        point.enabled = False
    Session.moving = True
    show_stops(False)
    try:
        yield
    finally:
        Session.moving = False
        show_stops(True)
        for point in enabled:
            point.enabled = True


def hidden_breakpoint(location: str) -> gdb.Breakpoint:
    # gdb says when a breakpoint is pending, and only a command's output can be caught.
    gdb.execute(f"python Session.made = gdb.Breakpoint({location!r}, internal=True)", to_string=True)
    Session.made.silent = True
    return Session.made


@contextlib.contextmanager
def stop_at(location: str) -> Iterator[gdb.Breakpoint]:
    point = hidden_breakpoint(location)
    try:
        yield point
    finally:
        point.delete()


def show_stops(shown: bool) -> None:
    # Before version 12, gdb cannot be silenced.
    with contextlib.suppress(gdb.error):
        gdb.execute(f"set suppress-cli-notifications {'off' if shown else 'on'}", to_string=True)


def hits(point: gdb.Breakpoint, command: str = "continue") -> bool:
    before = point.hit_count
    gdb.execute(command, to_string=True)
    return is_running() and point.hit_count > before


def reach(focus: Focus, location: str | None, restart: bool) -> bool:
    """Runs until that thread is at that place, or at its kernel's first line. Whether it got there."""
    numbers = (focus.launch, *focus.block, *focus.thread)
    if restart:
        gdb.execute("set environment GRADER_FOCUS " + " ".join(map(str, numbers)))
    else:
        gdb.selected_inferior().write_memory(address_of("graderFocus"), struct.pack("7Q", *numbers))
    with stop_at("graderFocusTurns") as turns:
        command = "run" if restart else "continue"
        while hits(turns, command) and state()[2] != RETURNS:
            command = "continue"
            if state()[2] == WAITS:
                continue
            with stop_at(location or f"*{state()[1]}") as target:
                if not hits(target):
                    if not is_running() or state()[2] != WAITS:
                        return False
                    continue
            while location is None and not any(map(is_own, kernel_frames()[:1])):
                gdb.execute("step", to_string=True)
            return True
    return False


def go(focus: Focus, location: str | None) -> None:
    """A thread that has run already is reached by starting again, which gives the same run."""
    here = current()
    attempts = [(location, False)] if here is not None and here.order() < focus.order() else []
    attempts += [(location, True)] + ([(None, True)] if location else [])
    with moving():
        for place, restart in attempts:
            if restart and is_running():
                gdb.execute("kill", to_string=True)
            if reach(focus, place, restart):
                break
        else:
            raise gdb.GdbError(f"The thread ({focus}) never runs: the launch has no such thread, or fails before it.")
    if place != location:
        print(f"This thread never reaches {location}, so it is stopped at the kernel's entry.")
    Session.announced = None
    announce()
    gdb.execute("frame")


def index(text: str, known: tuple[int, ...], extent: tuple[int, ...] | None) -> tuple[int, ...]:
    given = tuple(int(number) for number in re.findall(r"\d+", text))
    whole = given + known[len(given) :]
    if len(given) > 3 or extent is not None and any(at >= size for at, size in zip(whole, extent)):
        raise gdb.GdbError(f"Invalid coordinates: {text.strip()} is outside {extent}.")
    return whole


class Cuda(gdb.Command):
    """Show the CUDA thread in focus, or go to the same line in another.

    Usage: cuda [launch N] [block X,Y,Z] [thread X,Y,Z]"""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        part = r"\s*(launch|kernel|block|thread)([\s\d(),]*)"
        if not re.fullmatch(f"({part})*", argument):
            raise gdb.GdbError("Use: cuda block X,Y,Z thread X,Y,Z (and `launch N` for another launch).")
        given = {name: text for name, text in re.findall(part, argument) if re.search(r"\d", text)}
        here = current()
        if not given:
            print(here or "No CUDA thread is in focus.")
            return
        known = here or Session.announced or Focus(0, (0, 0, 0), (0, 0, 0))
        launch = index(given.get("launch", ""), (known.launch,), None)[0]
        inside = here is not None and launch == here.launch
        block = index(given.get("block", ""), known.block, built_in("gridDim") if inside else None)
        thread = index(given.get("thread", ""), known.thread, built_in("blockDim") if inside else None)
        lines = [frame.find_sal() for frame in kernel_frames() if is_own(frame)] if here else []
        if Focus(launch, block, thread) != here:
            go(Focus(launch, block, thread), f"'{lines[0].symtab.filename}':{lines[0].line}" if lines else None)


class Go(gdb.Command):
    """How `grader debug` starts: grader-go [LAUNCH, BLOCK, THREAD, LOCATION]"""

    def __init__(self) -> None:
        super().__init__("grader-go", gdb.COMMAND_OBSCURE)

    def invoke(self, argument: str, from_tty: bool) -> None:
        launch, block, thread, location = json.loads(argument)
        go(Focus(launch, tuple(block), tuple(thread)), location)


def confine() -> None:
    """While one thread steps over a barrier, the others run, and must not stop at breakpoints."""
    release()
    focus = current()
    if focus is None:
        return
    parts = [("blockIdx", focus.block), ("threadIdx", focus.thread)]
    same = " && ".join(f"{name}.{axis} == {at}" for name, place in parts for axis, at in zip("xyz", place))
    Session.confined = tuple((point, point.condition) for point in gdb.breakpoints() if point.visible)
    for point, condition in Session.confined:
        with contextlib.suppress(gdb.error):
            point.condition = f"{same} && ({condition or 1})"


def release() -> None:
    for point, condition in Session.confined:
        if point.is_valid():
            point.condition = condition
    Session.confined = ()


def on_stop(event: gdb.StopEvent) -> None:
    release()
    if Session.moving:
        return
    announce()
    if isinstance(event, gdb.BreakpointEvent) and FAULTS in event.breakpoints:
        print("CUDA exception: this thread makes an illegal access or fails an assertion, which ends the launch.")
        for frame in list(filter(is_own, kernel_frames()))[:1]:
            frame.select()
            gdb.execute("frame")
    elif not kernel_frames() and any(map(is_launcher, frames())):
        print("This thread has returned. `cuda block … thread …` goes to another, and `continue` runs on.")


FAULTS = hidden_breakpoint("graderThreadFaults")
Cuda()
Go()
gdb.events.stop.connect(on_stop)
gdb.events.exited.connect(lambda _: release())
for name in STEPPING:
    gdb.execute(f"define hook-{name}\npython confine()\nend")
