### debug and doctor.

## debug

debug-command-next = run this thread's next line
debug-command-print = show a variable; `info locals` shows them all
debug-command-break = stop there in any thread, after `continue`
debug-command-cuda = go to another thread
debug-command-quit = leave
debug-bad-index = give one to three whole numbers, as in 5 or 2,3
debug-does-not-build = There is nothing to debug until it builds.
debug-vscode = Wrote { $written }. Open { $folder } in VS Code with { $is_cuda ->
    [true] NVIDIA's Nsight extension
   *[false] Microsoft's C/C++ extension
}, set a breakpoint and press F5.
debug-stopping = Stopping in { $stop }.
debug-break-file = --break names no source file
debug-break-line = --break takes a line of { $file }, from 1 to { PLAIN($lines) }
debug-heading = { $heading } · the case { $case } ({ $setting })
debug-no-debug-info = The Makefile builds without `-G`, so on a GPU no breakpoint in the kernel is ever hit.
debug-first-wrong = { $reason }, the first wrong one
debug-program-has-no-cases = a whole program has no pixels or cases; choose with --at, or with --block and --thread
debug-nothing-caught = no checker has caught a thread
debug-nothing-wrong = nothing is wrong
debug-pixel = pixel ({ PLAIN($x) }, { PLAIN($y) })
debug-element = element { PLAIN($pixel) }
debug-writer-unknown = the CPU device cannot run this kernel, so the writer of a value is not known
debug-no-result = the run leaves no result on the device, so no value has a writer
debug-first-visit = This is the thread's first visit of the line. If the line is in a loop, use `--device cpu` to stop in the right round.
debug-no-writer = { $has_failed ->
    [true] the run fails before it returns { $what }
   *[false] no thread writes { $what }
}
debug-writer = this is the thread that writes { $what }
debug-host = the host
debug-thread = { $launch ->
    [1] thread { $thread } of block { $block }
   *[other] thread { $thread } of block { $block } of the { ORDINAL($launch) } launch
}
debug-stop = { $place ->
    [none] { $who }, at the kernel's entry
   *[other] { $who }, at { $place }
}
debug-outside = ({ PLAIN($x) }, { PLAIN($y) }) is outside the output's { $shape }; count from 0
vscode-unusable = { $path } is not as VS Code reads it ({ $cause }); mend it, or move it away
vscode-no-object = it is no object
vscode-no-list = `{ $list }` is no list

## doctor

doctor-all-works = Everything that is installed works.
doctor-faults = the set-up has a fault ({ $checks }); mend the first one first
doctor-label-cache = cache
doctor-label-compiler = C++ compiler
doctor-label-driver = driver
doctor-label-cpu-launch = a launch on the CPU device
doctor-label-cpu-breakpoint = a breakpoint on the CPU device
doctor-label-gpu-launch = a launch on the GPU
doctor-label-gpu-breakpoint = a breakpoint on the GPU
doctor-label-gpu-sanitizer = the sanitizer on the GPU
doctor-cache-size = { $used } MB of { $limit } MB in { $path }
doctor-cache-mended = { $size }; what was damaged has been removed, and will be built again: { $damaged }
doctor-installed = installed
doctor-does-not-start = { $path } does not start ({ $complaint }); install it again
doctor-no-make = it is not installed; run `sudo apt install make`
doctor-no-cargo = it is not installed, so only hosts that `grader build` made elsewhere will run; rustup installs it
doctor-no-cccl = it is not installed, so the CPU device cannot run programs that use Thrust; { get-cccl }
doctor-no-gdb = it is not installed, so there is no debugging without a GPU; run `sudo apt install gdb`
doctor-no-toolkit-tool = it is not installed; it comes with the CUDA toolkit, and only a GPU needs it
doctor-no-slurm = it is not installed, and only a cluster has it
doctor-no-cluster = srun is installed and reaches no cluster, which only --slurm needs
doctor-driver = for CUDA { $major }.{ $minor }
doctor-no-gpu = there is none to use, so kernels run on the CPU device
doctor-no-nvcc = none is on PATH, in CUDA_HOME or CUDA_PATH, or in /usr/local/cuda*; install the CUDA toolkit, or put its bin folder on PATH
doctor-nvcc = { $version } at { $path }
doctor-newer-nvcc = { $detail }; { $path } is newer ({ $version }), so put its folder first on PATH to use it
doctor-launched = built, ran and gave the right result
doctor-no-debugger = not tried, as its debugger is missing or does not start
doctor-refused = { $tool } refuses a right program ({ $message }); { $remedy }
doctor-wrong-result = a right program gives `{ $printed }`; { $remedy }
doctor-repair = repair the compiler or the driver
doctor-never-ran = the kernel never ran under it
doctor-overrun-missed = it misses a planted overrun, as { $reason }
doctor-overrun-found = found a planted overrun
doctor-stopped = stopped in thread 5, and printed its local
doctor-allow-ptrace = allow ptrace here (in a container, --cap-add SYS_PTRACE)
doctor-check-debugger-library = check that the driver's libcudadebugger.so.1 is installed, and that ptrace is allowed here
doctor-not-stopped = it was not hit ({ $printed }); { $remedy }
