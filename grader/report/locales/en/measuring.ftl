### bench, bandwidth and devices.

## Saved figures

figures-csv = The figures: { $path }
figures-plot = The plot: { $path }

## bench

bench-of-a-program = { $exercise } is a whole program, and only a host's kernels are timed; build it with nvcc -O3, and time it with nsys or ncu
bench-reference = the reference
bench-reference-fails = the reference fails on { $bench } ({ $finding }); restore it
bench-progress = Timing { $bench }, { $number } of { $of }
bench-too-large = every bench of { $exercise } is too large for the CPU device; run this on a GPU
bench-with-copies = kernel with its copies
bench-kernel-alone = kernel alone
bench-only-right-code = Only right code is timed.
bench-column-cpu = CPU ms
bench-column-kernel = kernel ms
bench-column-speed-up = speed-up
bench-column-with-copies = with copies ms
bench-column-rate = GB/s
bench-column-share = of a copy
bench-method = Medians, after a warm-up. CPU is the reference on { COUNT($cores, "core") }. A copy on the device moves { FIGURE($rate) } GB/s.

## bandwidth

bandwidth-to-device = host to device
bandwidth-to-host = device to host
bandwidth-on-device = on the device
bandwidth-pinned = pinned
bandwidth-pageable = pageable
bandwidth-both-ways = read + written
bandwidth-title = Bandwidth · { $device }
bandwidth-heading = { $device } · GB/s, each the median of { $runs } copies

## devices

devices-megahertz = { FIGURE($clock) } MHz
devices-capability = Compute capability
devices-multiprocessors = Multiprocessors
devices-cores = Cores
devices-cores-value = { $cores }, or { $per_multiprocessor } a multiprocessor
devices-clock = Clock
devices-memory = Memory
devices-memory-clock = Memory clock
devices-bus = Memory bus
devices-bus-value = { $bits } bits
devices-peak = Peak bandwidth
devices-peak-value = { FIGURE($rate) } GB/s
devices-l2 = L2 cache
devices-shared = Shared memory
devices-shared-value = { $per_block } a block ({ $on_request } on request), { $per_multiprocessor } a multiprocessor
devices-registers = Registers
devices-registers-value = { $per_block } a block
devices-threads = Threads
devices-threads-value = { $per_warp } a warp, { $per_block } a block, { $per_multiprocessor } a multiprocessor
devices-blocks = Blocks
devices-blocks-value = { $per_multiprocessor } a multiprocessor
devices-block-limits = Block limits
devices-grid-limits = Grid limits
