### Findings from the build, from a run that fails, and from the host's calls.

## The build. $cause is the tool's first error, or one of the causes here.

refusal-cause-diagnostic = { $message }
refusal-cause-over-limits = it did not finish within its limits of time, memory, processes and output
refusal-cause-silent = it failed and printed nothing
refusal-cause-compiles-nothing = it compiles no source file
refusal-cause-never-runs-nvcc = its first target never runs nvcc on kernel.cu
refusal-cause-undefined-reference = { $message }
    .advice = The function is declared, and nothing defines it. Name the file that does, or add its library with `-l`, as in `-lpng`.
refusal-cause-declaration-of-c = { $message }
    .advice = Rust declares a variable with `let`, and puts any type after the name: `let blocks: u32 = 4;`. Write `let mut` for one that changes.
refusal-cause-ceil-of-c = { $message }
    .advice = To divide unsigned integers and round up, Rust has `a.div_ceil(b)`. In C too, `ceil(a / b)` comes too late, as the division has rounded down already.
refusal-cause-sizeof-of-c = { $message }
    .advice = Rust spells it `size_of::<f32>()`, and knows no CUDA types: a `uchar3` is `size_of::<[u8; 3]>()`. `alloc` counts elements, and only `shared_mem_bytes` counts bytes.
refusal-cause-copy-order-of-c = { $message }
    .advice = cudarc takes the source first, unlike `cudaMemcpy`: `memcpy_dtod(&source, &mut destination)`.
refusal-cause-loop-of-c = { $message }
    .advice = Rust counts with `for i in 0..n`, and has `i += 1` in place of `i++`.
refusal-cause-conditional-of-c = { $message }
    .advice = Rust has no `?:`, as `if` gives a value: `if a < b {"{"} a {"}"} else {"{"} b {"}"}`.
refusal-cause-cast-of-c = { $message }
    .advice = Rust converts with `as`, after the value: `n as u32`.
refusal-cause-mixed-numbers = { $message }
    .advice = Unlike C, Rust never converts one type of number to another by itself. Write the conversion: `n as u32`.
refusal-cause-launch-configuration = the values between `<<<` and `>>>` do not fit
    .advice = They are the grid and the block, and then, if needed, the bytes of dynamic shared memory and the stream.
refusal-cause-host-function-on-device = device code calls `{ $message }`, which is a host function
    .advice = nvcc refuses this too. Mark the function `__device__`, or `__host__ __device__` if both sides call it.
refusal-cause-host-library-on-device = { refusal-cause-host-function-on-device }
    .advice = nvcc refuses this too. Most of the C and C++ libraries exist on the host only. A kernel has `printf`, `min`, `max` and the maths functions.
refusal-cause-host-variable-on-device = device code uses `{ $message }`, which is a variable of the host
    .advice = nvcc refuses this too. Pass it to the kernel as an argument, or make it `constexpr`, `__constant__` or `__device__`.
refusal-cause-device-function-on-host = host code calls `{ $message }`, which is a `__device__` function
    .advice = nvcc refuses this too. If the caller is to run on the device, mark it. If both sides need the function, mark that `__host__ __device__`.
refusal-cause-call-of-kernel = the kernel `{ $message }` is called like a function
    .advice = nvcc refuses this too. A kernel is launched, as in `kernel<<<blocks, threads>>>(arguments)`.
refusal-cause-launch-of-other-function = `{ $message }` is launched, and is no kernel
    .advice = nvcc refuses this too. Only a `__global__` function takes `<<<…>>>`.
refusal-cause-initialized-shared = the `__shared__` variable `{ $message }` has an initialiser
    .advice = nvcc refuses this too. Let one thread assign the value, and then call `__syncthreads()`.
refusal-cause-variable-length-array = this array's size is not a constant
    .advice = nvcc refuses this too. In device code, give a local array the largest size that it may need.
refusal-cause-too-much-shared-memory = this kernel declares { $message } bytes of shared memory, and the limit is 49152
    .advice = nvcc refuses this too. Use a smaller tile, or dynamic shared memory with `cudaFuncSetAttribute`.
make-fails = `make` fails: { $cause }
command-line-refused = `make` fails, as { $tool } refuses its command line: { $cause }
file-refused = { $tool } refuses { $file }: { $cause }
code-refused = { $tool } refuses the code: { $cause }
no-debug-info = the kernel is built without `-G`, so on a GPU no debugger can stop in it
    .advice = `-g` covers host code only; give nvcc `-G` as well.

## Loading and launching a kernel.

mangled-kernel = the host looks for `{ $wanted }`, but C++ has renamed this kernel to `{ $symbol }`
    .advice = Declare it `extern "C"`, so that it keeps its name.
missing-kernel = { $count ->
    [0] the host looks for a kernel named `{ $wanted }`, and the file has none that a host can load
   *[other] the host looks for a kernel named `{ $wanted }`, and the file has only { $present }
}
    .advice = A host loads a kernel by its exact name. It must be `extern "C" __global__`, and no template.
name-not-found = the host asks for a name that kernel.cu does not have
    .advice = { missing-kernel.advice }
wrong-parameter = parameter { $position } of `{ $kernel }` is { $found }, but the host passes `{ $name }` as { $wanted }
    .advice = A launch copies raw bytes and converts nothing. The parameters must be { $parameters }.
wrong-parameter-count = `{ $kernel }` has { COUNT($found, "parameter") }, but the host passes { $wanted }
    .advice = { wrong-parameter.advice }
parameter-type = { $class ->
    [pointer] a pointer
    [float] { parameter-size } float
    [struct] { parameter-size } struct
   *[integer] { parameter-size } integer
}
parameter-size = { $size ->
    [8] an 8-byte
   *[other] a { PLAIN($size) }-byte
}
missing-arguments = `{ $kernel }` has { COUNT($needed, "parameter") }, and the launch passes fewer
    .advice = Nothing checks a launch's arguments: give one `.arg(…)` for each parameter, in order.

## A call that the driver refuses, and the reasons that the CPU device gives for it.

call-fails = a CUDA call fails with { $error }
    .advice = A kernel's fault is reported by whichever call comes next, so the cause is in the launch before this line.
call-fails-with-reason = { call-fails }: { $reason }
    .advice = { call-fails.advice }
call-fails-with-description = { call-fails } ({ $description })
    .advice = { call-fails.advice }

copy-operand = { $operand ->
    [source] the source
   *[destination] the destination
}
reason-empty-grid = the grid is { $grid } blocks, and no dimension may be 0
reason-empty-block = a block is { $block } threads, and no dimension may be 0
reason-too-many-threads = a block of { $block } has { $threads } threads, and the limit is { PLAIN($limit) }
reason-beyond-launch-bounds = a block of { $block } has { $threads } threads, and the kernel's `__launch_bounds__` allow { PLAIN($limit) }
reason-grid-and-block-swapped = a block of { $block } has { $threads } threads, and the limit is 1024, while the grid of { $grid } would make a good block
    .advice = The grid and the block may be swapped. A launch gives the number of blocks first, and then the threads of each.
reason-block-too-large = a block is { $block } threads, and the limits are { $limits }
reason-grid-too-large = the grid is { $grid } blocks, and the limits are { $limits }
reason-too-much-dynamic-shared-memory = it asks for { $asked } bytes of dynamic shared memory, and the limit is { PLAIN($limit) }
reason-grid-not-resident = all { $blocks } blocks of a cooperative launch must be on the GPU at once, and a multiprocessor holds { $resident } of them
    .advice = Launch as many blocks as `cudaOccupancyMaxActiveBlocksPerMultiprocessor` gives, times the number of multiprocessors, and let each thread loop over the data.
reason-shared-memory-opt-in-too-large = a block can have { PLAIN($limit) } bytes of shared memory at most
reason-empty-allocation = it allocates 0 bytes
reason-huge-allocation = { $is_negative ->
    [true] it allocates { $bytes } bytes, which is { $signed } as a signed number
   *[false] it allocates { $bytes } bytes, which no GPU has
}
    .advice = Look at how the size is computed. A product of `int` values overflows before it becomes a `size_t`, so start it with `sizeof(…)`.
reason-out-of-memory = the memory is used up, and { $count } earlier buffers from this line were never freed
    .advice = Free each buffer when it has served, or allocate one before the loop.
reason-null-result = the place for the new pointer is a null pointer
    .advice = The call needs the address of the pointer, as in `cudaMalloc(&d, bytes)`.
reason-double-free = this memory was already freed
    .advice = Free each buffer once. A copy of a pointer, or of an object that frees it, is still the same buffer.
reason-freed-by-reset = `cudaDeviceReset` has already freed this memory
    .advice = A reset ends every allocation, stream and event. Call it last, after any destructor that frees memory.
reason-kernels-memory = the pointer is from a kernel's `malloc` or `new`, and the host can neither copy nor free such memory
    .advice = Let a kernel copy the data into a buffer from `cudaMalloc`, and let a kernel free it.
reason-host-allocation = the pointer is from `malloc` or `new`
    .advice = Release it with `free` or `delete`.
reason-wrong-free = this call cannot free { memory-kind }
    .advice = { memory-kind.advice }
reason-use-after-free = { copy-operand } has been freed
    .advice = Free a buffer only after its last use.
reason-address-of-pointer = { copy-operand } is the address of the host's variable that holds a device pointer
    .advice = Drop the `&`. `cudaMalloc` takes the pointer's address, as it sets the pointer; a copy takes the pointer itself.
reason-variable-as-pointer = { copy-operand } is a `__device__` or `__constant__` variable, whose address on the host is of no use on the device
    .advice = Use `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`, or get a device pointer from `cudaGetSymbolAddress`.
reason-wrong-direction = its direction is the opposite of where its two pointers lead
    .advice = The destination comes first and the source second, as in an assignment. Swap the two, or the direction.
reason-no-such-direction = this copy cannot have that direction
reason-row-wider-than-pitch = a row has { PLAIN($width) } bytes, and the pitch of { copy-operand } is only { PLAIN($pitch) }
    .advice = Widths and pitches both count bytes. The pitch of a plain host array is its width times `sizeof(…)`.
reason-not-an-allocation = the pointer is not the start of a CUDA allocation
reason-past-the-end = it covers { $bytes } bytes, and { copy-operand } has only { PLAIN($room) }
reason-null-pointer = { copy-operand } is a null pointer
reason-outside-allocation = { copy-operand } lies outside its buffer
reason-not-device-memory = { copy-operand } is not device memory; check the direction and the order of the arguments
reason-no-such-variable = there is no variable named `{ $name }`
reason-not-a-variable = this is no `__device__` or `__constant__` variable
reason-address-of-symbol = it is given a pointer to the variable, and not the variable
    .advice = Name the variable itself, with no `&` and no cast.
reason-symbol-as-string = it is given the variable's name as a string
    .advice = Name the variable itself, with no quotes. Only very old versions of CUDA took a string.
reason-no-such-device = there is no device { $ordinal }
    .advice = Devices are numbered from 0, so the last is one below the count that `cudaGetDeviceCount` gives.
reason-no-such-peer = a device is no peer of itself
reason-stream-of-other-device = the stream belongs to device { $owner }, and device { $current } is the current one
    .advice = A stream belongs to the device that was current when it was created. Call `cudaSetDevice` before each launch, and give each device its own streams.
reason-event-of-other-device = the event belongs to device { $owner }, and is used with a stream or an event of device { $other }
    .advice = An event belongs to the device that was current when it was created. Give each device its own events. Only waiting works across devices.
reason-library = { $rule ->
    [no-handle] its handle does not come from `{ $name }`, or has been destroyed
    [no-graph] its graph does not come from `cudaGraphCreate` or `cudaStreamEndCapture`, or has been destroyed
    [odd-count] normal numbers come in pairs, and { PLAIN($given) } is odd
    [negative-size] a size is { $given }
    [leading-dimension] `{ $name }` is { PLAIN($given) }, and must be at least the { PLAIN($limit) } rows of the stored matrix; cuBLAS stores a matrix column by column
    [plan-size] a plan needs one to three sizes and a batch, each of at least 1
    [channels] a texel has 1, 2 or 4 channels of equal size, each of 8, 16 or 32 bits
    [array-width] it reaches byte { PLAIN($given) } of rows that have { PLAIN($limit) }
    [array-height] it reaches row { PLAIN($given) } of an array that has { PLAIN($limit) }
    [array-depth] it reaches slice { PLAIN($given) } of an array that has { PLAIN($limit) }
    [array-or-pointer] each side must be either an array or a pointer; set all of the `cudaMemcpy3DParms` to zero first
    [slice-height] it copies { PLAIN($given) } rows of each slice, and the pitched pointer's `ysize` is { PLAIN($limit) }
    [texture-start] a texture must start at a multiple of 512 bytes in device memory, as an allocation does
    [texture-pitch] a texture's pitch must be a multiple of 32 bytes, and { PLAIN($given) } is not; `cudaMallocPitch` gives one
    [normalised-reads] `cudaReadModeNormalizedFloat` is only for integers of 8 or 16 bits
    [filtered-integers] linear filtering gives floats, so integers need `cudaReadModeNormalizedFloat`
    [surface-array] a surface needs a CUDA array
    [capture-default-stream] the default stream can take no part in a capture; give every launch and every copy the captured stream
    [capture-wait] the host may neither wait nor allocate while a stream is being captured
    [capture-event] a captured stream can wait only for an event that was recorded in the same capture
    [graph-cycle] the graph's dependencies form a cycle
    [graph-node] a node does not belong to this graph
    [capture-twice] the stream is being captured already
    [capture-not-begun] no capture has begun in this stream
    [capture-unjoined] another stream has joined the capture, and the first one has not waited for its end
   *[other] an argument is invalid
}
reason-no-such-stream = the stream was never created, or has been destroyed
reason-event-without-timing = the event was created with timing disabled
reason-event-not-recorded = the event was never recorded
reason-no-such-event = the event was never created, or has been destroyed

## Crashes and limits.

subject-program = the program
assertion-fails = { $subject } fails the assertion `{ $condition }`
trap = { $subject } calls `__trap()`
host-error = { $panicked ->
    [true] the host panics: { $message }
   *[false] the host returns an error: { $message }
}
host-touches-device = the host { action } device memory directly
    .advice = Only kernels can follow a pointer from `cudaMalloc`. Use `cudaMemcpy`, or `cudaMallocManaged`.
stack-overflow = { $subject } overflows its stack
    .advice = Look for a recursion without an end, or a very large local array.
crash = { $subject } crashes with { $cause ->
    [segmentation] a segmentation fault
    [abort] an abort
    [arithmetic] an arithmetic fault, such as a division by zero
    [instruction] an illegal instruction (does a function end without returning its value?)
   *[other] signal { $signal }
}
early-exit = the host exits with status { PLAIN($status) } before it returns an output
exit-status = the program exits with status { PLAIN($status) }{ $status ->
    [0] , and should report an error
   *[other] {""}
}
interrupted = { $subject } was still running when the time ran out
    .advice = Look for a loop whose counter is changed inside it, steps by 0, or is unsigned and counts down past 0; or for a wait that nothing ends.
stopped-at-line = { $limit }; { $subject } was at this line

limit-case-time = it did not finish within { VALUE($seconds) } s
    .advice = { interrupted.advice }
limit-program-time = the program did not finish within { VALUE($seconds) } s
    .advice = { interrupted.advice } If it is only slow, raise --time-limit.
limit-block-time = one block did not finish within { VALUE($seconds) } s
    .advice = { limit-program-time.advice }
limit-output = it was stopped for printing a flood of text
    .advice = Every thread runs a `printf` in a kernel. Print from one thread only, as in `if (blockIdx.x == 0 && threadIdx.x == 0)`, and check that the loop around it ends.
limit-memory = it was stopped for using more than { PLAIN($gibibytes) } GiB of memory
limit-tasks = it was stopped for starting more than { PLAIN($most) } threads
limit-files = it was stopped for writing too many files, or too large ones

## An output of the wrong size.

misshapen = the host returns { COUNT($bytes, "byte") } as { $shape }, which take { $needed }
    .advice = Check the length of the output buffer: it counts values, and a colour pixel is three.
wrong-shape = the output is { $shape }, and should be { $expected }
    .advice = Check the size that the host allocates, copies back and returns.
wrong-when-optimised = the optimised build's output for { $bench } is wrong
    .advice = The check's cases are smaller, and are not optimised. Look for an index or a sum that overflows at this size, a grid past its limits, or a race.

## A host that breaks a case's rules.

misuse-wrote-outside = the program tries to change `{ $path }`, which is outside its folder
    .advice = Each case runs in a folder of its own. Write only to the paths that the arguments give, or to relative ones.
misuse-no-launch = the host returns without launching any kernel
    .advice = The output must come from the device. Look for a loop that runs no times, or a launch that is built and never made.
misuse-partial-warp = `{ $kernel }` runs in blocks of { COUNT($threads, "thread") }, which leaves { COUNT($idle, "lane") } of each block's last warp idle
    .advice = A multiprocessor runs whole warps of 32 threads. Round the block's size up to a multiple of that.
misuse-low-occupancy = `{ $kernel }` runs in blocks of { COUNT($threads, "thread") }, and a multiprocessor has room for { $resident } of those, which is { PERCENT($occupancy) } of its { $capacity } threads where { PERCENT($least) } is asked for
    .advice = A multiprocessor limits its blocks and their shared memory, as well as its threads. The occupancy API finds a size that fills it: `cudaOccupancyMaxPotentialBlockSize`, or `occupancy_max_potential_block_size` in cudarc.
misuse-few-waves = `{ $kernel }` gets { COUNT($blocks, "block") } on a device whose { $multiprocessors } multiprocessors have room for { $at_once } at once, which is { FIGURE($waves) } of a wave
    .advice = Multiprocessors without a block stand idle. Size the grid from the device: its multiprocessors times the blocks that fit on each.
misuse-reversed-events = the kernel's time is taken from the later event to the earlier, and so is negative
    .advice = { misuse-untimed.advice }
misuse-empty-timer = no launch lies between the two events of this timer, so it times nothing
    .advice = { misuse-untimed.advice }
misuse-copy-in-timer = a copy lies between the events that time the kernel, so its time counts as the kernel's
    .advice = { misuse-untimed.advice }
misuse-untimed = no launch lies between two events whose time is read
    .advice = An event takes its time when the stream reaches it. Record one right before the launch and one right after, and ask the first for the time to the second.
misuse-unclocked = no launch lies between two readings of the host's clock
    .advice = Read the clock before the launch, and again once the stream has been waited for.
misuse-cold-timer = the timer that starts here holds the first launch, which also pays for loading the kernel
    .advice = Launch once and wait for it before any timer starts.
misuse-clock-during-kernel = the host reads its clock while the kernel may still be running
    .advice = A launch only joins a queue, and returns at once. Wait for the stream before you stop a timer.
misuse-clock-during-copy = the host reads its clock while a copy may still be running
    .advice = { misuse-clock-during-kernel.advice }
misuse-timer-before-stop = the host reads a timer before its stop event has been reached
    .advice = { misuse-clock-during-kernel.advice }
misuse-all-pinned = no upload uses pageable memory
    .advice = To compare the two kinds of memory, upload once from a `Vec` and once from the pinned buffer.
misuse-all-pageable = every copy uses pageable memory, and none pinned
    .advice = The driver takes a `Vec` through a pinned buffer of its own, piece by piece. Copy straight from memory that `alloc_pinned` gave.
misuse-early-read = the host reads pinned memory before the download into it has ended
    .advice = A copy into pinned memory returns at once. Call `stream.synchronize()` before reading it.
overlap = { $share ->
        [0] none
       *[other] only { PERCENT($share) }
    } of the { overlap-way } bytes can be copied while a kernel runs, where { PERCENT($least) } is asked for
overlap-way = { $is_upload ->
    [true] uploaded
   *[false] downloaded
}
misuse-pageable-in-pipeline = { overlap }: this copy uses pageable memory
    .advice = Only pinned memory can be copied while the host and the kernels go on. Allocate the host's buffer with `cudaMallocHost`, or `alloc_pinned` in cudarc.
misuse-wait-in-pipeline = { overlap }: the host waits here before it asks for more work
    .advice = The GPU can overlap only what is in its queues. Use asynchronous copies, let streams wait for events, and make the host wait once, at the end.
misuse-undivided-pipeline = { overlap }: one launch does all the work
    .advice = That launch must follow the whole upload, and come before the whole download. Cut the data into chunks, each with its own copies and launch.
misuse-ordered-pipeline = { overlap }: the order of the streams puts this copy before or after every launch
    .advice = Work in one stream never overlaps, and work that waits for an event holds up all that is behind it in its stream. Look at which stream each copy and launch is given.
misuse-uploaded-answer = the host uploads the finished answer, so the kernel does not compute it
    .advice = The answer must be computed by the kernel, from the case's input.
misuse-right-without-kernel = { PERCENT($share) } of the output is right even when no kernel runs, so the host computes it or has it stored
    .advice = { misuse-uploaded-answer.advice }
misuse-stored-answers = it is right on the exercise's own cases and wrong on every fresh one like them, as stored answers are

## What sets the failing cases apart from the passing ones.

clue-proportions = { $fails_when ->
    [wide] it is wrong only when the { input-kind } is wider than it is tall
    [tall] it is wrong only when the { input-kind } is taller than it is wide
    [square] it is wrong on square { input-kind.plural } only
   *[not-square] it is right on square { input-kind.plural } only
}
input-kind = { $is_picture ->
    [true] image
   *[false] input
}
    .plural = { $is_picture ->
        [true] images
       *[false] inputs
    }
clue-above = it is wrong only when { $quantity } is above { $bound }
clue-below = it is wrong only when { $quantity } is below { $bound }
clue-right-only-at = it is right only when { $quantity } is { VALUE($value) }
clue-wrong-only-at = it is wrong only when { $quantity } is { VALUE($value) }
clue-even = it is wrong only when { $quantity } is even
clue-multiple = it is wrong only when { $quantity } is a multiple of { PLAIN($step) }
clue-not-multiple = it is wrong only when { $quantity } is not a multiple of { PLAIN($step) }
quantity-parameter = { $name }
quantity-size = the size
quantity-pixels = the size in pixels
quantity-width = the width
quantity-height = the height
