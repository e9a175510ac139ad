### What the checkers and compute-sanitizer find.
###
### A finding's message has no capital and no full stop. Its `.advice` gives the usual causes in whole sentences.
### $subject is the thread, or the host, that the finding is about.

subject-thread = thread { $thread } of block { $block }
subject-host = the host
subject-library = the library
subject-unknown = a thread
action = { $action ->
    [Read] reads
    [Atomic] atomically updates
   *[Write] writes
}

## An address in the student's terms, and how it lies outside its buffer.

spot-unnamed = { COUNT($size, "byte") } at byte { $offset } of { $memory ->
    [variable] a variable
    [dynamic-shared] the dynamic shared memory
    [heap] a buffer that a kernel has allocated
   *[device] a device buffer
}
spot-wide = { COUNT($size, "byte") } at { $element }
spot-of-type = index { $index } of an array of type `{ $array_type }`
overrun-wrapped = past its { COUNT($extent, $unit) }: the index is unsigned, and { $wrapped } wraps around to this
overrun-before = before the start of its { COUNT($extent, $unit) }
overrun-across = which runs past the end of its { COUNT($extent, $unit) }
overrun-past = past its { COUNT($extent, $unit) }
overrun-one-past = one past its { COUNT($extent, $unit) }
overrun-steps-past = { $steps } past its { COUNT($extent, $unit) }

## Where the other side of a race or of a divergence is.

other-same-line = on the same line
other-file = at { $place }
other-line = on line { PLAIN($line) }

## The CPU device's checkers.

out-of-bounds = { $subject } { action } { $spot }, { $overrun }
    .advice = Compare the range of this index with the size of the buffer. On a GPU an overrun often goes unnoticed.
out-of-dynamic-shared = { out-of-bounds }
    .advice = The launch sets the size of dynamic shared memory, in bytes. Compare it with the range of this index.
use-after-free = { $subject } { action } device memory that has been freed
    .advice = Free a buffer only after its last use, by any launch and by any thread.
memory-of-other-device = { $subject } { action } memory of device { $owner }, and runs on another
    .advice = A buffer belongs to the device that was current when it was allocated. Check each `cudaSetDevice`. Copy the data with `cudaMemcpyPeer`, or call `cudaDeviceEnablePeerAccess`.
null-pointer = { $subject } { action } through a null pointer
    .advice = Check that the allocation succeeded, and that the launch passes its arguments in the kernel's order.
foreign-address = { $subject } { action } an address that is in no device buffer
    .advice = A kernel cannot follow a host pointer, even one inside a struct. Pass device buffers, in the kernel's order; otherwise look for a wild index or an unset pointer.
foreign-pointer = { $subject } { action } through `{ $pointer }`, which does not point to device memory
    .advice = { foreign-address.advice }
bad-index = { $subject } uses { $spot }, { $overrun }
    .advice = Compare the array's declared size with the range of this index: the block's size, any halo, and the loop's last turn.
misaligned = { $subject } { action } { $spot }, whose address is no multiple of { PLAIN($alignment) }
    .advice = A GPU loads and stores a value only at a multiple of its size. Casting a pointer to a wider type keeps its address, aligned or not.

divergence = { $subject } waits at this barrier, while { other-waits-elsewhere }
    .advice = Every thread of a block that has not returned must reach the same `__syncthreads()`. Move the barrier out of any branch or loop that threads take differently.
divergence-in-warp = { $subject } waits in this warp function for a lane that never comes: { other-waits-elsewhere }
    .advice = Every lane that the mask names must make the same call. Narrow the mask, or move the call out of the branch.
other-waits-elsewhere = { $there ->
    [none] { $other } waits elsewhere
   *[known] { $other } waits elsewhere, { $there }
}
not-in-mask = { $subject } calls a warp function with the mask { $mask }, which leaves its own lane out
    .advice = The mask must name every lane that makes the call. `__ballot_sync` before the branch gives it.

breach-grid-barrier-in-plain-launch = { $subject } waits for the whole grid, and the launch is not a cooperative one
    .advice = Only `cudaLaunchCooperativeKernel` keeps all blocks on the GPU at once. Launch with that, or split the kernel in two at the barrier.
breach-grid-barrier-missed = { $subject } waits for the whole grid, and the first thread of the block with the flat index { $block } has returned
    .advice = On a GPU this hangs. Every thread must reach each barrier over the grid, so guard the work with an `if` in place of returning early.
breach-partial-warp = { $subject } calls a function of `wmma` with only { $lanes } of its warp's 32 lanes
    .advice = A whole warp holds each fragment. Give the block a multiple of 32 threads, and let every condition around the call depend on the warp, and not on the lane.
breach-matrix-stride = { $subject } gives `wmma` a matrix whose leading dimension is { COUNT($bytes, "byte") }, which is no multiple of 16
    .advice = Pad the rows, or the columns, to a multiple of 8 halves or of 4 floats.
breach-invalid-free = { $subject } frees a pointer that no kernel's `malloc` or `new` has returned
    .advice = A kernel can free only what a kernel has allocated, and must give the very pointer that it got. The host frees what comes from `cudaMalloc`.
breach-double-free = { $subject } frees memory that has been freed already
    .advice = If the threads of a block share a buffer, let only one of them free it, after a `__syncthreads()`.
breach-private-argument = { $subject } launches a kernel whose argument { $position } points to local or shared memory
    .advice = A child kernel can reach only global memory. Pass the value itself, or put the data in global memory first.

race = { $there ->
    [none] { $subject } { action } { $spot }, and { $other } { $other_action } it, with nothing to order the two
   *[known] { $subject } { action } { $spot }, and { $other } { $other_action } it { $there }, with nothing to order the two
}
    .advice = Put `__syncthreads()` between a write and any other thread's use of it, and again before it is overwritten. Updates that several threads make need an atomic.
race-in-warp = { race }
    .advice = { race.advice } Even the lanes of one warp do not run in lockstep: they need `__syncwarp()`.
race-across-blocks = { race }
    .advice = Blocks run in any order, and no barrier spans them. Give each element one writer, use an atomic, or read from one buffer and write to another.

uninitialized = { $subject } { action } { $spot }, which nothing has written
    .advice = Fresh device memory holds anything, and often zeros by luck. Copy or set it before the kernel reads it or adds to it, and check the size of that copy.
uninitialized-shared = { $subject } { action } { $spot }, which no thread of its block has written
    .advice = Shared memory starts with whatever the last block left. Set every element that is read, halo and tail included, then `__syncthreads()`.
uninitialized-inherited = { $subject } { action } { $spot }, which neither the host nor an earlier launch has written
    .advice = An earlier launch had this buffer and left this part alone. Check that launch's grid and guard, and the sizes of the copies.
partly-written = { $subject } { action } { $spot }, of which only some bytes have been written
    .advice = A copy or a fill ended in the middle of this value. Its size must be a whole number of elements.
absent-lane = { $subject } shuffles from lane { $lane }, which takes no part, and the kernel's results depend on what it gets
    .advice = A lane that has returned, is not in the mask or does not exist gives any value. Let all 32 lanes take part, the spare ones with a neutral value, or use the value only where its lane exists.
unset-local-array = { $subject } reads an element of its local array `{ $name }` that it has not set
    .advice = A local array starts with any values, and each thread has its own. Give it values where it is declared, or make it `__shared__` if the threads are to fill it together.
unset-local = the local variable `{ $name }` is read before anything has set it
    .advice = A local variable starts with whatever its register held, which is often zero by luck. Give it a value where it is declared.

division-by-zero = { $subject } divides an integer by zero
    .advice = A GPU does not stop at this, and the result is arbitrary. Look at why the divisor is 0 for this thread.
signed-overflow = { $subject } computes { $expression }, which overflows `{ $target }`
    .advice = Signed overflow is undefined. Convert one operand to a wider type first, or use an unsigned type if the value is meant to wrap around.
oversized-shift = { $subject } shifts a value of type `{ $target }` by { $distance } bits
    .advice = A shift must be by at least 0 bits, and by fewer than the type has. A GPU and a CPU give different results for any other. Use a wider type, or treat this case apart.
cast-out-of-range = { $subject } converts { $value } to `{ $target }`, which cannot hold it
    .advice = The result is undefined. Clamp the value to the type's range before converting it.
input-modified = { $subject } { action } { $spot }, which the kernel may only read
    .advice = Other threads, and later passes, still need the input. Write results to the output only.

## compute-sanitizer's tools.

sanitized-access = { $space ->
    [none] { $subject } { action } { COUNT($size, "byte") } of memory
   *[known] { $subject } { action } { COUNT($size, "byte") } of { $space } memory
}
sanitizer-out-of-bounds = { sanitized-access } outside every buffer
    .advice = { out-of-bounds.advice }
sanitizer-misaligned = { sanitized-access } at an address that is no multiple of that size
    .advice = { misaligned.advice }
sanitizer-race = one thread { $first } shared memory that another { $second }, with nothing to order the two
    .advice = { race.advice }
sanitizer-uninitialized-read = { $subject } reads global memory that nothing has written
    .advice = { uninitialized.advice }
sanitizer-divergence = { $subject } waits at a barrier that others do not reach ({ $text })
    .advice = { divergence.advice }
sanitizer-assert = { $subject } fails an assertion
sanitizer-exception = { $subject } stops the GPU: { $text }
sanitizer-failed-call = `{ $call }` fails: { $text }

## Budgets. $operations is the plural of one of the operations below.

uncoalesced = a warp's { $operations } touch { $ratio } sectors a request, and the budget is { $limit }
    .advice = Global memory moves in sectors of 32 bytes. Let neighbouring threads, by `threadIdx.x`, use neighbouring addresses, if need be by way of a tile in shared memory.
bank-conflicts = a warp's { $operations } meet { $ratio } bank conflicts a request, and the budget is { $limit }
    .advice = Shared memory has 32 banks of 4-byte words, and a bank serves one word at a time. A step of 32 words between lanes, as down a column of a 32×32 tile, stays in one bank: pad the rows.
too-many-accesses = the threads make { $total } { $operations }, which is { $ratio } for each value of the output, and the budget is { $limit }
    .advice = { $operation ->
        [global-load] The same values are loaded again and again. Keep them in a local variable or in shared memory, or build each result from the one before.
        [shared-load] Shared memory is quick, but not free. Look for sums or products that neighbouring outputs have in common, and compute them once.
       *[global-atomic] Atomics on one address take turns. Gather in shared memory first, and give each block enough of the input to make that pay.
    }

operation-global-load = global load
    .plural = global loads
operation-global-store = global store
    .plural = global stores
operation-global-atomic = global atomic
    .plural = global atomics
operation-shared-load = shared load
    .plural = shared loads
operation-shared-store = shared store
    .plural = shared stores
operation-shared-atomic = shared atomic
    .plural = shared atomics

## Rules on how the work is shared.

shortcut-writers = the threads do the same work over again: on average at least { FIGURE($found) } of them write each element, and the exercise allows { FIGURE($limit) }
    .advice = Each element needs one thread. Does every thread do all the work? Check that the index differs from thread to thread and from block to block, and that a loop steps past the elements of all the other threads.
shortcut-shared-writers = the threads do the same work over again: on average at least { FIGURE($found) } of them write each element of shared memory, and the exercise allows { FIGURE($limit) }
    .advice = The threads of a block should fill shared memory between them, each a part, and then wait for each other.
shortcut-thread-share = the work is not parallel: one thread makes { PERCENT($found) } of the accesses to global memory, and the exercise allows { PERCENT($limit) }
    .advice = Share the work among the threads, as the handout describes.
shortcut-block-share = the work is not parallel: one block makes { PERCENT($found) } of the accesses to global memory, and the exercise allows { PERCENT($limit) }
    .advice = A block runs on one multiprocessor, and the others stay idle. Share the work among the blocks, as the handout describes.
shortcut-shared-memory = { PERCENT($found) } of the accesses are to shared memory, and the exercise asks for at least { PERCENT($limit) }
    .advice = The handout asks for the work to go through shared memory, as that is what this exercise is about.
shortcut-blocks = the grid has { COUNT($found, "block") }, and the exercise allows { $limit } on this case
    .advice = The handout limits the size of the grid. Keep to that, and let each thread take several elements.
