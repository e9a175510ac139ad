"""Gives gdb on the CPU device cuda-gdb's `cuda block … thread …`. `device/src/debugger.rs` is the other side."""

from __future__ import annotations

import contextlib
import json
import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

import gdb

# `Turn` in the device's debugger.rs.
RUNS, WAITS, RETURNS = range(3)
STEPPING_COMMANDS = ("next", "step", "until", "advance", "finish")


class Focus(NamedTuple):
    """One CUDA thread of one launch."""

    launch: int
    block: tuple[int, ...]
    thread: tuple[int, ...]

    def __str__(self) -> str:
        block, thread = (",".join(map(str, index)) for index in (self.block, self.thread))
        return f"launch {self.launch}, block ({block}), thread ({thread})"

    def start_order(self) -> tuple[int, ...]:
        """Sorts threads in the order in which the device starts them."""
        return (self.launch, *reversed(self.block), *reversed(self.thread))


class DeviceState(NamedTuple):
    """`graderState` in the device."""

    launch: int
    launcher_address: int
    # What the thread in focus did last: RUNS, WAITS or RETURNS.
    turn: int
    # Whether that thread cannot go on from where it has arrived.
    has_faulted: int


class Session:
    """What this module remembers between commands."""

    is_moving = False
    new_breakpoint: gdb.Breakpoint
    announced: Focus | None = None
    # The student's breakpoints with their own conditions, while a step confines them to one thread.
    confined: tuple[tuple[gdb.Breakpoint, str | None], ...] = ()


def is_running() -> bool:
    return gdb.selected_inferior().pid != 0


def evaluate(expression: str) -> gdb.Value:
    """Evaluates an expression as C, even in a frame of the Rust host."""
    language = gdb.parameter("language")
    gdb.execute("set language c", to_string=True)
    try:
        return gdb.parse_and_eval(expression)
    finally:
        gdb.execute(f"set language {language}", to_string=True)


def address_of(symbol: str) -> int:
    return int(evaluate(f"(unsigned long)&{symbol}"))


def device_state() -> DeviceState:
    layout = struct.Struct("4Q")
    memory = gdb.selected_inferior().read_memory(address_of("graderState"), layout.size)
    return DeviceState(*layout.unpack(bytes(memory)))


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
    """Returns the running CUDA thread's calls, innermost first. In host code there are none."""
    inner: list[gdb.Frame] = []
    with contextlib.suppress(gdb.error):
        for frame in frames():
            if is_launcher(frame):
                while inner and inner[-1].type() == gdb.INLINE_FRAME:
                    inner.pop()
                return inner
            inner.append(frame)
    return []


def is_student_code(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    return table is not None and not re.search(r"/support/[0-9a-f]{24}/|^/usr/", table.filename)


def innermost_student_frame() -> gdb.Frame | None:
    return next(filter(is_student_code, kernel_frames()), None)


def is_stopped_in_student_code() -> bool:
    calls = kernel_frames()
    return bool(calls) and is_student_code(calls[0])


def current_focus() -> Focus | None:
    if not is_running() or not kernel_frames():
        return None
    return Focus(device_state().launch, built_in("blockIdx"), built_in("threadIdx"))


def announce_focus() -> None:
    focus = current_focus()
    if focus is not None and focus != Session.announced:
        print(f"[Switching focus to CUDA {focus}]")
    Session.announced = focus


@contextlib.contextmanager
def moving() -> Iterator[None]:
    """While the focus moves, only this module's breakpoints stop the program, and they do so silently."""
    enabled = [point for point in gdb.breakpoints() if point.enabled and point.visible]
    for point in enabled:
        point.enabled = False
    Session.is_moving = True
    show_stops(False)
    try:
        yield
    finally:
        Session.is_moving = False
        show_stops(True)
        for point in enabled:
            point.enabled = True


def hidden_breakpoint(location: str) -> gdb.Breakpoint:
    # gdb prints a notice for a pending breakpoint. Only a command's output can be captured, so a command makes it.
    gdb.execute(f"python Session.new_breakpoint = gdb.Breakpoint({location!r}, internal=True)", to_string=True)
    Session.new_breakpoint.silent = True
    return Session.new_breakpoint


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


def runs_to(point: gdb.Breakpoint, command: str = "continue") -> bool:
    """Lets the program run, and returns whether it stopped at this breakpoint."""
    before = point.hit_count
    gdb.execute(command, to_string=True)
    return is_running() and point.hit_count > before


def reach(focus: Focus, location: str | None, restart: bool) -> bool:
    """Runs until the thread is at `location`, or else at its kernel's first line. Returns whether it got there."""
    numbers = (focus.launch, *focus.block, *focus.thread)
    if restart:
        gdb.execute("set environment GRADER_FOCUS " + " ".join(map(str, numbers)))
    else:
        gdb.selected_inferior().write_memory(address_of("graderFocus"), struct.pack("7Q", *numbers))
    with stop_at("graderFocusTurns") as turns:
        command = "run" if restart else "continue"
        while runs_to(turns, command) and device_state().turn != RETURNS:
            command = "continue"
            if device_state().turn == WAITS:
                continue
            # This breakpoint exists only during the thread's own turn, so no other thread stops at it.
            with stop_at(location or f"*{device_state().launcher_address}") as target:
                has_arrived = runs_to(target)
            if not has_arrived:
                if is_running() and device_state().turn == WAITS:
                    continue
                return False
            while location is None and not is_stopped_in_student_code():
                gdb.execute("step", to_string=True)
            return True
    return False


def reach_moment(focus: Focus, line: int) -> bool:
    """Starts the program, and stops where the device says that the thread has arrived, if that is on this line."""
    gdb.execute("set environment GRADER_FOCUS " + " ".join(map(str, (focus.launch, *focus.block, *focus.thread))))
    with stop_at("graderFocusArrives") as arrival:
        command = "run"
        while runs_to(arrival, command):
            command = "continue"
            frame = innermost_student_frame()
            # The copy of a struct is on the line that asks for it, which is further out.
            while frame is not None and frame.find_sal().line != line:
                frame = frame.older()
            if frame is None or not is_student_code(frame):
                continue
            depth = len(kernel_frames()) - kernel_frames().index(frame)
            while not device_state().has_faulted and len(kernel_frames()) > depth:
                gdb.execute("finish", to_string=True)
            kernel_frames()[-depth].select()
            return True
    return False


def show_focus() -> None:
    selected = gdb.selected_frame()
    Session.announced = None
    announce_focus()
    selected.select()
    gdb.execute("frame")


def move_focus(focus: Focus, location: str | None) -> None:
    """Stops in a thread. One that has already run is reached by starting again, which gives the same run."""
    here = current_focus()
    # Each attempt is a place to stop at, and whether to start the program again.
    attempts: list[tuple[str | None, bool]] = []
    if here is not None and here.start_order() < focus.start_order():
        attempts.append((location, False))
    attempts.append((location, True))
    if location:
        attempts.append((None, True))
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
    show_focus()


def parse_index(text: str, known: tuple[int, ...], extent: tuple[int, ...] | None) -> tuple[int, ...]:
    """Reads up to three coordinates, and takes the missing ones from `known`."""
    given = tuple(int(number) for number in re.findall(r"\d+", text))
    whole = given + known[len(given) :]
    is_outside = extent is not None and any(at >= size for at, size in zip(whole, extent))
    if len(given) > 3 or is_outside:
        raise gdb.GdbError(f"Invalid coordinates: {text.strip()} is outside {extent}.")
    return whole


def current_location() -> str | None:
    """Returns the student's line that the running thread is on, as a location for a breakpoint."""
    frame = innermost_student_frame()
    if frame is None:
        return None
    source = frame.find_sal()
    return f"'{source.symtab.filename}':{source.line}"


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
        here = current_focus()
        if not given:
            print(here or "No CUDA thread is in focus.")
            return
        known = here or Session.announced or Focus(0, (0, 0, 0), (0, 0, 0))
        launch = parse_index(given.get("launch", ""), (known.launch,), None)[0]
        same_launch = here is not None and launch == here.launch
        block = parse_index(given.get("block", ""), known.block, built_in("gridDim") if same_launch else None)
        thread = parse_index(given.get("thread", ""), known.thread, built_in("blockDim") if same_launch else None)
        wanted = Focus(launch, block, thread)
        if wanted != here:
            move_focus(wanted, current_location() if here else None)


class Go(gdb.Command):
    """Start the program and stop in one CUDA thread, as `grader debug` does.

    Usage: grader-go [LAUNCH, BLOCK, THREAD, LOCATION, LINE]

    With a line, it stops at one access or fault on that line, and not at the first visit."""

    def __init__(self) -> None:
        super().__init__("grader-go", gdb.COMMAND_OBSCURE)

    def invoke(self, argument: str, from_tty: bool) -> None:
        launch, block, thread, location, line = json.loads(argument)
        focus = Focus(launch, tuple(block), tuple(thread))
        with moving():
            has_arrived = line is not None and reach_moment(focus, line)
        if has_arrived:
            show_focus()
        else:
            move_focus(focus, location)


def confine_breakpoints() -> None:
    """Limits the student's breakpoints to the thread in focus, as other threads run while it steps over a barrier."""
    release_breakpoints()
    focus = current_focus()
    if focus is None:
        return
    parts = [("blockIdx", focus.block), ("threadIdx", focus.thread)]
    is_focus = " && ".join(f"{name}.{axis} == {at}" for name, place in parts for axis, at in zip("xyz", place))
    Session.confined = tuple((point, point.condition) for point in gdb.breakpoints() if point.visible)
    for point, condition in Session.confined:
        with contextlib.suppress(gdb.error):
            point.condition = f"{is_focus} && ({condition or 1})"


def release_breakpoints() -> None:
    for point, condition in Session.confined:
        if point.is_valid():
            point.condition = condition
    Session.confined = ()


def on_stop(event: gdb.StopEvent) -> None:
    release_breakpoints()
    if Session.is_moving:
        return
    announce_focus()
    if isinstance(event, gdb.BreakpointEvent) and FAULT_BREAKPOINT in event.breakpoints:
        print("CUDA exception: this thread makes an illegal access or fails an assertion, which ends the launch.")
        frame = innermost_student_frame()
        if frame is not None:
            frame.select()
            gdb.execute("frame")
    elif not kernel_frames() and any(map(is_launcher, frames())):
        print("This thread has returned. `cuda block … thread …` goes to another, and `continue` runs on.")


FAULT_BREAKPOINT = hidden_breakpoint("graderThreadFaults")
Cuda()
Go()
gdb.events.stop.connect(on_stop)
gdb.events.exited.connect(lambda _: release_breakpoints())
for name in STEPPING_COMMANDS:
    gdb.execute(f"define hook-{name}\npython confine_breakpoints()\nend")
