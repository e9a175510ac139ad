### explain.

## Errors

explain-does-not-build = There is nothing to explain until it builds.
explain-program-has-no-cases = a whole program has no cases; give its arguments after `--`
explain-exercise-has-no-arguments = an exercise takes no arguments; choose one of its cases with --case
explain-bad-width = --width { PLAIN($width) } does not fit the output's { $shape }; it must divide the length of a whole program's result
explain-too-large = the run copies more than the { $gibibytes } GiB that a trace can hold; try a smaller input
explain-damaged = the program has overwritten the trace of its own run; `grader exec` may show where it writes out of bounds
explain-unsteady = two runs of the program give results of different sizes, so neither can be explained; give it a fixed input

## The story

explain-cell = element ({ PLAIN($x) }, { PLAIN($y) })
explain-channel = { $is_picture ->
    [true] the { $channel ->
        [0] red
        [1] green
        [2] blue
       *[other] alpha
    } of { $place }
   *[false] member { PLAIN($channel) } of { $place }
}
explain-first = { $is_first ->
    [true] the first wrong value, { $name },
   *[false] { $name }
}
explain-value = { $expected ->
    [none] { $name } is { $value }
   *[other] { $name } is { $value } and should be { $expected }
}
explain-right = { $name } is { $value }, which is right
explain-unwritten = { $expected ->
    [none] { $name } was never written
   *[other] { $name } was never written; it should be { $expected }
}
explain-result = { $is_exercise ->
    [true] the host makes the output itself, so this is about `{ $buffer }`, the last result on the device
   *[false] this is about `{ $buffer }`, the program's last result on the device
}
explain-no-result = the run leaves no result on the device, so there is no value to explain
explain-no-launch = no kernel was launched
explain-launch = { $launches ->
    [1] `{ $kernel }`
   *[other] `{ $kernel }` (launch { $launch } of { $launches })
}
explain-writer = { $writers ->
    [1] { $who } of { $launch } wrote it
   *[other] { $writers } threads of { $launch } wrote it, and the last was { $who }
}
explain-library = a library wrote it, and the trail ends there
explain-writer-untraced = its writer's block makes more accesses than a trace can hold; try a smaller input
explain-uploaded = no thread wrote it, so it still holds what the host uploaded
explain-filled = no thread wrote it, so it still holds what the host filled it with
explain-not-downloaded = no copy from the device brought it back, so it holds whatever the host put there
explain-none-written = { $launch } wrote nothing at all to this buffer
explain-nearest = the nearest that was written is { $value }, by { $who } of { $launch }
explain-next = { $is_next ->
    [true] the next one, { $who },
   *[false] { $who }
}
explain-idle = { $has_line ->
    [true] { $who } wrote nothing, and left after the test on this line
   *[false] { $who } wrote nothing
}
explain-busy = { $has_line ->
    [true] { $who } wrote only { $wrote }, and left after the test on this line
   *[false] { $who } wrote only { $wrote }
}
explain-edge = the launch has no thread beyond that one: its grid of { $grid } with blocks of { $block } makes { COUNT($threads, "thread") }, for { $is_picture ->
    [true] { COUNT($pixels, "pixel") }
   *[false] { COUNT($pixels, "element") }
}
explain-overlap = the blocks of that launch overlap: each place that is written gets { FIGURE($overlap) } of them, on average
explain-tested = { $is_all ->
    [true] the threads only test that, to decide their branches
   *[false] of these, the threads only test { $count }, to decide a branch
}
explain-elements = { $count } elements of `{ $buffer }`
explain-part = { $count ->
    [0] { $what }
    [1] { $what } (line { $lines })
   *[other] { $what } (lines { $lines })
}
explain-reads = { $launches ->
    [0] it comes from { $parts }
    [1] it comes from { $parts }
   *[other] it comes from { $parts }, through { $launches } launches
}
explain-no-reads = no input reaches it
explain-incomplete = the trail is too long to follow to its end, so some of these are results of other blocks
explain-missing = it misses { COUNT($count, "element") } that the right value depends on: { $elements }
explain-extra = it uses { COUNT($count, "element") } that the right value does not depend on: { $elements }
explain-right-inputs = { $is_sure ->
    [true] those are just the inputs that the right value depends on, so look at what is done with them
   *[false] it misses no input that the right value depends on
}
explain-race-side = { $who } { $action } it { $barriers }
explain-no-barriers = and never meets a barrier
explain-same-barrier = between two of its visits to the barrier on line { PLAIN($before) }
explain-barriers = { $before ->
    [none] before its first barrier, on line { PLAIN($after) }
   *[other] { $after ->
        [none] after its last barrier, on line { PLAIN($before) }
       *[other] between the barriers on lines { PLAIN($before) } and { PLAIN($after) }
    }
}
explain-race-cause = { $spans_blocks ->
    [true] they are in different blocks, and no barrier orders those
   *[false] no barrier lies between the two, so either can come first
}
explain-sketch = `{ $name }`, x { PLAIN($left) } to { PLAIN($right) }, y { PLAIN($top) } to { PLAIN($bottom) }{ $is_cut ->
    [true] {" "}(more lie outside):
   *[false] :
}
explain-sketch-row = `{ $name }`, elements { PLAIN($left) } to { PLAIN($right) }{ $is_cut ->
    [true] {" "}(more lie outside):
   *[false] :
}
explain-key-read = read
explain-key-missing = missed
explain-key-extra = should not be used
explain-key-both = the wrong channel
explain-offer-debug = Step through it: { $command }
explain-offer-page = To see every value and thread, add: --html explain.html

## The page's timeline

timeline-allocate = allocate { $name }, { COUNT($bytes, "byte") }
timeline-free = free { $name }
timeline-fill = fill { COUNT($bytes, "byte") } of { $to }
timeline-upload = upload { COUNT($bytes, "byte") } to { $to }
timeline-download = download { COUNT($bytes, "byte") } from { $from }
timeline-copy = copy { COUNT($bytes, "byte") } from { $from } to { $to }
timeline-launch = { $kernel }<<<{ $grid }, { $block }>>>({ $buffers }){ $state ->
    [faulted] , which faults
    [endless] , which does not end
   *[ended] {""}
}
timeline-wait = { $is_all ->
    [true] wait for all work
   *[false] the host waits for this stream
}
timeline-record = record event { $event }
timeline-wait-event = wait for event { $event }
timeline-elapsed = read the time from event { $start } to event { $stop }
timeline-refused = a call fails with { $error }
timeline-gap = { $count } more calls

## The page

view-title = Which thread did what
view-needs-script = This page needs JavaScript.
view-window = The output has { $width }×{ $height } values, so only x { PLAIN($x) } to { PLAIN($right) } and y { PLAIN($y) } to { PLAIN($bottom) } are traced. Choose another place with --at.
view-window-row = The output has { $count } elements, so only { PLAIN($x) } to { PLAIN($right) } are traced. Choose another place with --at.
view-tab-values = Values
view-tab-thread = Threads
view-tab-shared = Shared memory
view-tab-warp = Warp
view-tab-timeline = Timeline
view-colour-by = Colour by
view-colour-value = value
view-colour-block = block
view-colour-warp = warp
view-colour-writers = number of writers
view-keys = Click a cell, or move with the arrow keys. + and − zoom, 0 fits, and dragging pans.
view-source = Source
view-debug = To stop in this thread:
view-launch-label = Launch
view-thread-map = The threads of the launch
view-key-wrote = wrote to global memory
view-key-helped = only read, or used shared memory
view-key-idle = touched no memory
view-key-write = written
view-key-fault = the finding's access
view-key-now = written in this phase
view-key-earlier = written earlier
view-key-unwritten = not written yet
view-key-read-unwritten = read before it is written
view-key-race = race
view-previous = Previous
view-next = Next
view-column-line = Line
view-column-access = Access
view-column-count = Times
view-column-elements = Elements
view-column-requests = Requests
view-column-sectors = Sectors a request
view-column-conflicts = Conflicts a request
view-totals = All traced blocks of this launch
view-in-order = In the order of the host's calls. Work in different streams may overlap.

## The script puts words where the variables of these are, so none may choose by a variable.

view-action-read = reads
view-action-write = writes
view-action-atomic = updates
view-thread = thread { $thread } of block { $block }
view-launch = { $number }: { $kernel }
view-value = { $name } is { $value }.
view-should-be = It should be { $expected }.
view-never-written = { $name } was never written.
view-written-by = Written by { $thread }, in launch { $launch }, on line { $line }.
view-writers = Threads that wrote it in that launch: { $count }.
view-writer-not-shown = Its writer is not on this page.
view-nearest = Came nearest:
view-reads = { $name }: { $count } read
view-missing = , { $count } missed
view-extra = , { $count } that should not be used
view-reads-unknown = What it depends on is too much for this page; ask with --at.
view-zoom-in = Zoom in
view-zoom-out = Zoom out
view-fit = Fit
view-cell = { $name }[{ $index }]
view-idle = It touches no memory.
view-left = Its last test is on line { $line }.
view-not-traced = No block of this launch is on this page.
view-touch = The finding is about { $name }[{ $index }]. Elements in { $name }: { $count }.
view-no-shared = This block uses no shared memory.
view-phase = Block { $block }, phase { $phase } of { $phases }: from { $before } to { $after }.
view-phase-start = the kernel's start
view-phase-end = the end
view-barrier = the barrier on line { $line }
view-phase-counts = Cells written: { $written }. Read: { $read }. Read before they are written: { $unwritten }. In a race: { $races }.
view-shared-access = { $thread } { $action } it on line { $line }
view-shared-untouched = No thread uses it in this phase.
view-no-requests = This warp makes no access to memory.
view-warp = Warp { $warp } of block { $block }
view-request-global = Lanes: { $lanes }. Requests: { $requests }. Sectors of 32 bytes: { $sectors }. Each box is a sector, and each number a lane.
view-request-shared = Lanes: { $lanes }. Requests: { $requests }. Bank conflicts: { $conflicts }. Each column is a bank, each box a word, and each number a lane.
view-visit = Visit { $visit } of { $visits }
view-sector = byte { $index }
view-bank = bank { $number }
view-host = Host
view-default-stream = Default stream
view-stream = Stream { $number }
view-line = line { $line }: { $action } { $name }
view-wrong = wrong
view-right = right
view-no-writer = never written
view-one-writer = one writer
view-two-writers = two
view-more-writers = more
view-by-block = Each colour is a block.
view-by-warp = Each colour is a warp.
view-channel = channel { $number }
view-mark-finding = fault
view-mark-read = reads
view-mark-write = writes
view-mark-left = leaves
view-mark-call = call
