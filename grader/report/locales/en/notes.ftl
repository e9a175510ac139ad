### Notes on the run itself, features that the CPU device lacks, and why there may be no verdict.

note-no-nvcc = nvcc did not run, as none was found; it refuses some code that passes here
note-nvcc-unusable = nvcc did not run: { $fault }
note-no-gpu = no GPU was used, as { $absence }
note-gpu-without-nvcc = the { $gpu } was not used, as no nvcc was found; put the CUDA toolkit's bin folder on PATH
note-gpu-unusable = the { $gpu } was not used, as { $fault }

note-checkers-skipped = the CPU device's checkers were skipped, as it does not support { $unsupported }
note-checkers-limited = { $has_case ->
    [true] on the case { $case }, { $gap }
   *[false] { $gap }
}
note-checkers-too-slow = the kernel is too slow for the CPU device on the case { $case }, so it ran no more
note-host-computes-part = the host computes part of { $is_named ->
    [true] the output `{ $output }`
   *[false] the output
} itself: { $count } of { $total } values are right even when no kernel runs
note-checkers-fail-alone = the CPU device's checkers were skipped on the cases that fail there alone
note-checkers-stopped = the CPU device's checkers did not see all of the program, as there { $by }
note-checkers-refuse-alone = the CPU device's checkers were skipped, as it refuses a call that this GPU accepts
note-partly-covered = the program cannot end in time on the CPU device, so it was stopped after { PERCENT($share) } of the threads of launch { $launch }; there may be more to find
note-no-exit-record = the program left without running its exit handlers, so the checkers left no end-of-run record
note-endless-kernel-kept-off-gpu = the GPU was not used, as the kernel did not end on the CPU device
note-divergent-kernel-kept-off-gpu = the GPU was not used, as threads that wait at different barriers can hang it
note-false-alarm = { $tool } flags { $place }, which the CPU device's checkers found harmless
note-tool-skipped = { $tool } was skipped: { $skip }
note-unmeasured = the case { $case } was not held to its budget or its rules, as { $obstacle }

note-files-not-handed-in = your code uses { $used }, but nothing outside the exercise's folder is handed in or graded; move in whatever did not come with the lab
note-progress-not-saved = your progress was not saved ({ $cause })
note-output-not-saved = your output was not saved ({ $cause })
note-emulated-figures = these figures are the CPU device's, and say nothing of any GPU
note-benches-left-out = only a GPU runs { $names }
note-no-reference-to-time = there is no reference to run on the CPU, and so no speed-up
note-not-passing-yet = the output is right, but `grader check { $exercise }` does not pass yet

gap-buffer-too-large = a buffer was too large to be checked for races
gap-warp-too-long = a warp ran too long between barriers for its requests to be counted exactly

obstacle-unsupported = the CPU device does not support { $unsupported }
obstacle-fails = on the CPU device { $finding }

## Why one of compute-sanitizer's tools proves nothing.

skip-not-installed = compute-sanitizer is not installed
skip-complaint = { $setup ->
    [none] { $text }
   *[known] { $text }; { $setup }
}
skip-could-not-run = { $fault }
skip-unfinished = the program did not run to its end under it
skip-no-record = it left no readable record
skip-no-summary = it left no summary

## Each of these completes "the CPU device does not support …".

unsupported-at = { $feature } ({ $place })
feature-runtime = { $runtime }
feature-header = the header <{ $name }>
feature-cub = this use of `{ $name }`
feature-no-cccl = Thrust or libcu++ without NVIDIA's headers (CCCL)
feature-library = the library { $name }
feature-identifier = `{ $name }`
feature-driver-call = the driver call `{ $name }`
feature-inline-ptx = inline PTX
feature-graders-name = code that uses `{ $name }`, a name of the grader's own
feature-broken-seal = a host that alters the checkers' settings or their file of events
feature-syntax = this code, which nvcc accepts and { $tool } does not: { $message }
feature-workload = this much work in { VALUE($seconds) } s (raise --time-limit)
feature-checkers-memory = a run that needs more than { $gibibytes } GiB, with its device memory and the checkers' records
runtime-dynamic-parallelism = this launch or runtime call inside a kernel
runtime-device-allocation = `malloc` or `new` in a library's function that a kernel calls
runtime-untraceable = a trace through a barrier over the whole grid, a launch in a kernel, or a kernel's `malloc`
runtime-large-tile = a tile of more than 32 threads
runtime-grid-barrier = a barrier over the whole grid
runtime-unseen-write = a launch that writes memory out of the checkers' sight, as a library function or assembly code does
runtime-untyped-launch = the launch of a kernel of another file through a `void*`
runtime-captured-library = a call of cuBLAS, cuFFT, cuRAND or a sort in a stream that is being captured
runtime-wait-for-later-block = a block that waits for a later block
runtime-large-memory = more than 4 GiB of memory

## Why there is no verdict.

unjudged-unsupported = the CPU device does not support { $unsupported }; that is no mistake of yours, so run this on a GPU or do without that feature
unjudged-evasion = the checkers cannot vouch for { $unsupported }; code that ran unchecked is no pass, so take that out
unjudged-long-kernel = the kernel was still working after { VALUE($seconds) } s{ $place ->
    [none] {""}
   *[known] , at { $place }
}, as the CPU device is far slower than a GPU; raise --time-limit or run this on a GPU, and if it should be quick, check that its loops end
unjudged-long-launch = the program cannot end within { VALUE($seconds) } s on the CPU device, where launch { $launch } alone needs about { VALUE($needed) } s; it was stopped after { PERCENT($share) } of that launch's threads, with nothing found so far; use a smaller input, raise --time-limit or run this on a GPU
unjudged-no-cccl = { $place ->
    [none] the code
   *[other] { $place }
} needs NVIDIA's headers of Thrust and libcu++ (CCCL), and none were found; that is no mistake of yours, so { get-cccl }
get-cccl = run `sudo apt install libthrust-dev libcu++-dev`, install conda-forge's `cccl`, or set GRADER_CCCL to a folder that holds `thrust/`
unjudged-memory = the run needs more than { $gibibytes } GiB on the CPU device, with its device memory and the checkers' records; use a smaller input, look for a loop that keeps allocating, or run this on a GPU
unjudged-too-slow = the kernel is too slow for the CPU device on the case { $case }, though it was getting on and nothing was wrong so far; give each thread less work, or check it on a GPU
unjudged-unmeasured = { note-unmeasured }; run this on a GPU
unjudged-no-exit-record = the program ended without its exit handlers, so the checkers left no record; return from `main` or call `exit`
unjudged-incomplete-evidence = the saved evidence lacks a run that the verdict needs; record it again
note-reads-empty-input = the code reads standard input, which is empty in the case that fails
