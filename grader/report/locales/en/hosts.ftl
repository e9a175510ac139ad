### Findings that rest on the host's lines, and remarks.

## These stand before a related line's place.

role-allocated = allocated at
role-filled = filled at
role-copied = copied at
role-launched = launched at
role-freed = freed at
role-waited = waited at
role-overflowed = overflowed at
role-used = used at

## What the figures show of a cause. $there is where a related line is, if that is known.

with-cause = { $seen }; { $cause }
origin-allocation = { $there ->
    [none] that were allocated
   *[known] allocated { $there }
}
origin-launch = { $there ->
    [none] that the launch gives
   *[known] that the launch gives { $there }
}
origin-fill = { $there ->
    [none] the last copy or fill
   *[known] the copy or fill { $there }
}

cause-in-library = A library uses every element that the call's sizes, steps and iterators name. Compare those with what was allocated, and with what has been written.
cause-negative-index = the index is negative
    .advice = Look at what is subtracted from the index for the first thread, row or column, and at any value that it is read from.
cause-count-for-bytes = the kernel reaches { $times } times the { COUNT($bytes, "byte") } { $origin }
    .advice = That size counts elements where it must count bytes. Multiply it by `sizeof(…)`, and look at the copies too.
cause-multiple = { cause-count-for-bytes }
    .advice = The size and the index differ by a whole factor. Compare the two: the type in `sizeof(…)`, channels, strides, and the number of threads.
cause-too-short = the kernel reaches { COUNT($reach, "byte") } into the { $bytes } { $origin }
    .advice = The kernel keeps to the sizes that it was given, so those and the buffer's size disagree. Compare the count and the type in each.
cause-one-too-far = the last block goes only this one element too far
    .advice = Look for `<=` in place of `<`, for a neighbour such as `i + 1` of the last element, or for a buffer that is one element short.
cause-no-guard = the thread's index is { $index }, the first for which there is no data
    .advice = A grid is rounded up to whole blocks, so some threads have no element. Check the guard that should keep them from this line. On a GPU this often goes unnoticed.
cause-reaches = { cause-too-short }
    .advice = { out-of-bounds.advice }
cause-pitch-as-count = the buffer's pitch is { COUNT($pitch, "byte") }, and the kernel seems to step that many elements for each row
    .advice = A pitch counts bytes. Reach a row through a `char` pointer, or divide the pitch by `sizeof(…)`.
cause-no-dynamic-shared-memory = the launch gives no dynamic shared memory
    .advice = An `extern __shared__` array gets its size, in bytes, from the third value in `<<<…>>>`, or from `shared_mem_bytes` in a Rust host.
cause-grid-and-block-swapped = the launch has { COUNT($blocks, "block") } of { COUNT($threads, "thread") }, and the array would fit the reverse
    .advice = { reason-grid-and-block-swapped.advice }
cause-count-filled = { $fill } covers only { $filled } of the buffer's { COUNT($bytes, "byte") }, which is its number of elements
    .advice = That size counts elements where it must count bytes. Multiply it by `sizeof(…)`.
cause-partly-filled = { $fill } covers only { $filled } of the buffer's { COUNT($bytes, "byte") }
    .advice = Compare the size of that copy or fill with the part of the buffer that the kernel reads.
cause-pitch-ignored = the buffer's rows are { COUNT($pitch, "byte") } apart, and the kernel is not given that pitch
    .advice = `cudaMallocPitch` pads each row. Step from row to row by the pitch, and not by the width.
cause-copy-of-multiple = that is { $times } times too much
    .advice = Allocations and copies both count bytes. Look for a `sizeof(…)` that one of the two lacks, has twice, or takes of another type.
cause-address-of-pointer = that variable is a pointer
    .advice = Drop the `&`: a copy takes the pointer itself, and not its address.
cause-same-buffer = the launch passes this one buffer as both argument { $first } and argument { $second }
    .advice = Threads overwrite what others have yet to read, and no barrier can mend that. Give the launch one buffer to read and another to write.
cause-across-blocks = threads of different blocks meet in the same way
    .advice = { race-across-blocks.advice }
cause-same-element = Two threads work out the same index, and no barrier can mend that. If each should have elements of its own, look at the index: does it step by as many values as one thread writes? If one thread should write for all, let only that one. What several blocks need as a first value must be set before the launch.
cause-lost-update = Each thread reads the value, changes it and writes it back, so one update can undo another, and no barrier can mend that. If the threads should share this value, update it with an atomic. If not, look at the index.
cause-overlap = meanwhile { FIGURE($writers) } threads write each element that is written, on average
    .advice = Different threads work out the same index. Work it out for two neighbouring threads, and for two blocks: does it step by as many values as one thread writes?
cause-unused-axis = meanwhile { FIGURE($writers) } threads share each element that is written, and they differ only in `threadIdx.y`
    .advice = The launch has blocks of two dimensions, and the kernel's index ignores the second. Make the two agree.
cause-flat-launch = the kernel uses `threadIdx.y`, and the launch has only one dimension, so every `.y` index is 0
    .advice = The kernel and the launch must agree on the shape of the grid. Give the launch rows, or let the kernel work from a single index.
cause-size-of-pointer = that is the size of a pointer
    .advice = `sizeof` of a pointer is not the size of what it points to. Take the size of the variable that is copied.

## The host's own memory.

host-overrun = { $has_name ->
    [true] this copy { action } { COUNT($size, "byte") } of `{ $variable }`, which has { $buffer_size }
   *[false] this copy { action } { COUNT($size, "byte") } of a host buffer that has { $buffer_size }
}
    .advice = Compare the size of the copy, and the rows and the pitch of a 2D one, with the size of the host's array.
host-out-of-bounds = the host { action } { COUNT($size, "byte") } at byte { $offset } of a buffer that has { COUNT($buffer_size, "byte") }
    .advice = Compare the range of this index with the size that was allocated, which counts bytes.
host-uses-freed = the host { action } memory that has been freed
    .advice = { reason-use-after-free.advice }

memory-kind = { $memory ->
    [managed] managed memory
    [pinned] pinned memory
    [registered] registered memory
   *[device] device memory
}
    .advice = { $memory ->
        [pinned] What `cudaMallocHost` or `cudaHostAlloc` gives is freed with `cudaFreeHost`.
        [registered] Call `cudaHostUnregister`, and then release the memory in the way that it was allocated.
       *[device] What `cudaMalloc` or `cudaMallocManaged` gives is freed with `cudaFree`.
    }

slip-wrong-release = `free` or `delete` is given { memory-kind }
    .advice = { memory-kind.advice }
slip-early-elapsed-time = the host asks for an elapsed time before it has waited for the stop event
    .advice = Recording an event only puts it in a queue. Wait for it first, as with `cudaEventSynchronize`; until then the call fails and gives no time.
slip-lost-output = this kernel prints, and the program ends without waiting for it, so its output is lost
    .advice = A launch returns at once, and a kernel's output appears only when the host waits. Call `cudaDeviceSynchronize()` before the end.
slip-host-uses-variable = the host { action } a `__device__` or `__constant__` variable directly
    .advice = On a GPU the host then uses a copy of its own, which no kernel sees. Use `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`.
slip-variable-as-argument = argument { $position } is a `__device__` or `__constant__` variable, whose address on the host is of no use on the device
    .advice = Name the variable in the kernel, or pass the pointer that `cudaGetSymbolAddress` gives.

## Work that nothing orders.

this-work = { $work ->
    [launch] this launch
    [copy] this copy
    [fill] this fill
    [free] this call
   *[host] the host
}
other-work = { $earlier ->
    [launch] launch
    [fill] fill
    [allocation] allocation
    [parent] parent kernel
   *[copy] copy
}
earlier-work = { $there ->
    [none] an earlier { other-work }
   *[known] the { other-work } { $there }
}
still-in-use = memory that { $earlier_work } may still be { $earlier_action ->
    [Read] reading
   *[Write] writing
}
unordered = { this-work } { action } { still-in-use }
    .advice = The two are in different streams, and nothing makes one wait for the other; a non-blocking stream does not even wait for the default one. Put both in one stream, wait for an event that is recorded after the first, or give each its own memory.
unordered-allocation = { this-work } uses memory that { $earlier_work } may not have made yet
    .advice = Memory from `cudaMallocAsync` exists only for the later work of that stream. Let any other stream wait for an event that is recorded after the allocation.
unordered-free = this call frees { still-in-use }
    .advice = `cudaFreeAsync` waits only for its own stream. Free in the stream of the last use, or first wait for an event that is recorded after that.
unordered-parent = { unordered }
    .advice = A child kernel runs beside its parent, which cannot wait for it. Finish the child's input before the launch, with `__syncthreads()` if other threads write it, and use its results in a launch into `cudaStreamTailLaunch`.
unordered-host = { unordered }
    .advice = A launch or an asynchronous copy returns at once. First wait for the device, for that work's own stream, or for an event that is recorded after it.

## Remarks.

remark-unwritten-download = this copy fetches { COUNT($bytes, "byte") }, and nothing has written { $unwritten } of them, from byte { $first } on
    .advice = Those bytes hold anything, and often zeros by luck. Check that the grid is rounded up and covers all of the data, and that this is the buffer that the kernel writes.
remark-short-download = this copy fetches { COUNT($bytes, "byte") }, and the kernel has written as far as { $written }
    .advice = The rest of the result never reaches the host. The size of a copy counts bytes.
remark-leak = { $count ->
    [one] the { COUNT($bytes, "byte") } allocated here are never freed
   *[other] { $count } buffers allocated here, of { COUNT($bytes, "byte") } in all, are never freed
}
    .advice = The end of the program frees them. In a loop or a long program, a leak uses up the GPU's memory.
remark-memset-value = `cudaMemset` is given { VALUE($value) }, and sets each byte to { $byte }, which makes an `int` { $integer } and a `float` { VALUE($float) }
    .advice = It fills bytes, not elements, and takes the value before the size. For another value than 0, write a kernel or copy from the host.
remark-unawaited-launch = the program ends without waiting for this launch
    .advice = Neither its results nor its errors are ever seen. Copy the results back, or call `cudaDeviceSynchronize()`.
remark-not-finite = { $is_nan ->
    [true] the results hold a NaN or an infinity, and { $subject } makes the launch's first NaN here
   *[false] the results hold an infinity or a NaN, and { $subject } makes the launch's first infinity here
}
    .advice = { $is_nan ->
        [true] Look for 0 divided by 0, or for the root or the logarithm of a negative number.
       *[false] Look for a division by 0, the logarithm of 0, or a value that is too large for its type.
    }
remark-read-beside-atomic = { $subject } plainly reads a value that other threads update with an atomic
    .advice = The value may be out of date by the next line. That is harmless only if the read just saves an atomic that would have changed nothing.
remark-skipped-barrier = { $subject } waits at this barrier, while other threads go round it to the end of the kernel
    .advice = CUDA allows `__syncthreads()` in a branch or a loop only if the whole block goes through it alike. Move the barrier out of it.
remark-aliased-shared-arrays = `{ $first }` and `{ $second }` are both `extern __shared__`, and so are the same memory
    .advice = A block has one stretch of dynamic shared memory. Declare one array, and point the second into it after the first.
remark-repeated-work = { FIGURE($writers) } threads write each element here, on average
    .advice = All but one of them work for nothing. Check that the index differs from thread to thread and from block to block, and that a loop steps past the elements of all the others.
remark-serial-work = one of the launch's { COUNT($threads, "thread") } does nearly all of its work
    .advice = The work is not parallel: a single thread of a GPU is far slower than a CPU. Give each thread its share.
remark-compiler-warning = the compiler warns: { $complaint }
remark-printf-format = this `printf` does not fit its arguments: { $complaint }
    .advice = It prints nonsense or crashes. Give each conversion one argument of its own type.
