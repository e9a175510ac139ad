### Faults of the machine, each with its remedy. None is the student's.

## Tools.

machine-no-compiler = no C++ compiler is installed; install g++ 11 or later, for example with `sudo apt install g++`
machine-bad-compiler-variable = CXX names { $chosen }, which is no program; install it, or unset CXX
machine-not-a-compiler = { $path } does not compile C++; install g++ 11 or later, or set CXX to it
machine-compiler-too-old = { $compiler } is too old; install version 11 or later, and set CXX to it
machine-cannot-build-device = { $compiler } cannot build the CPU device ({ $message }); install g++ with its standard library, or set CXX to another compiler
machine-no-make = make is not installed; install it, for example with `sudo apt install make`
machine-no-cargo = { $file } must be built, and this machine has no cargo; install Rust, or run `grader build { $exercise }` in this lab on a machine that has it (with --bugs, for `verify` or --solution); a lab from `grader init DIR --host cpp` needs none
machine-rustc-does-not-start = rustc does not start ({ $message }); run `rustup default stable`
machine-rustc-fails = rustc could not work ({ $message }); repair the Rust installation with `rustup update`
machine-cannot-build-cudarc = cargo could not build cudarc ({ $message }); the first build needs the network, so run `grader build` in this lab on a machine that has it
machine-bad-nvcc-variable = GRADER_NVCC names { $chosen }, which is no program; correct it or unset it
machine-not-nvcc = { $path } does not answer as nvcc does; repair the toolkit, or set GRADER_NVCC=none
machine-toolkit-lacks = this CUDA toolkit is installed without { $library }; install that part of it, such as the package lib{ $library }-dev
machine-nvcc-unusable = nvcc { $version } cannot compile even a trivial kernel ({ $message }); { $setup ->
    [none] repair the toolkit
   *[known] { $setup }
}
machine-debug-flag-in-environment = NVCC_PREPEND_FLAGS or NVCC_APPEND_FLAGS has -G, which makes a kernel many times slower; take it out
machine-tool-fails = { $tool } could not work ({ $message }); { $setup }
machine-tool-killed = something killed { $tool }; close other programs to free memory
machine-cache-unwritable = cannot write to { $folder } ({ $cause }); set GRADER_CACHE to a folder that you can write
machine-bad-cache-limit = GRADER_CACHE_LIMIT is `{ $chosen }`, which is no number of megabytes; correct it or unset it
machine-path-not-utf8 = the lab's path is not UTF-8; rename its folder

## The device.

machine-no-gpu = there is no GPU to use, as { $absence }; leave out --device gpu to run on the CPU device
machine-gpu-needs-nvcc = building for the { $gpu } needs nvcc; put the CUDA toolkit's bin folder on PATH, or use --device cpu
machine-toolkit-too-new = nvcc is { $nvcc } and the driver runs CUDA { $release } at most: { setup-driver-too-old }
machine-gpu-busy = the GPU gave no context within { PLAIN($seconds) } s; see with `nvidia-smi` whether others are using it, or use --device cpu
machine-gpu-fails = the GPU fails with { $error }: { $setup }
machine-driver-fails = the { $device } fails with { $error }; { $setup ->
    [none] see whether `nvidia-smi` shows it in use
   *[known] { $setup }
}
machine-driver-crashed = the driver of the { $device } crashed or hung; try `grader doctor`
machine-cannot-run = { $setup ->
    [none] the program could not be run: { $breakage }
   *[known] the program could not be run: { $breakage }; { $setup }
}
machine-does-not-load = the program does not start on this machine ({ $message }); install what it names, or delete .grader/cache and build again here
machine-out-of-memory = this machine ran out of memory when the program had { $mebibytes } MiB, checkers included; use a smaller input, or free some memory, or on a cluster ask for more with --mem
machine-killed = something killed the program; close other programs to free memory

## Debuggers, and the operating system.

machine-no-gdb = gdb is not installed; install it, for example with `sudo apt install gdb`
machine-no-cuda-gdb = cuda-gdb is not installed; install it with the toolkit, or debug with --device cpu
machine-debugger-fails = { $path } does not work ({ $message }); { $setup ->
    [none] install it again
   *[known] { $setup }
}
machine-debugger-too-old = { $path } is gdb { PLAIN($version) }, and the grader needs gdb { PLAIN($oldest) } or later; install a newer one
machine-no-slurm = { $name } is not installed, so this is no Slurm login node; leave out --slurm
machine-srun-failed = srun did not run this to its end ({ $message ->
    [none] the job was cancelled
   *[other] { $message }
}); { slurm-remedy }
machine-system = { $cause }

## Why there is no GPU to use.

absence-no-driver = NVIDIA's driver is not installed
absence-foreign-driver = libcuda.so.1 is not NVIDIA's driver
absence-driver-crashed = NVIDIA's driver crashed or hung (does `nvidia-smi` work?)
absence-job-without-gpu = this Slurm job asked for no GPU, so start one with `srun --gres=gpu:1`
absence-hidden = CUDA_VISIBLE_DEVICES is `{ $visible }` and names no GPU, so unset it
absence-node-without-gpu = this node has no GPU for you, so ask for one with `srun --gres=gpu:1 --pty bash`
absence-no-device = the driver sees no GPU, so on a laptop turn it on (`sudo prime-select on-demand`), and on a cluster leave the login node
absence-known = { $setup }
absence-driver-does-not-start = the driver does not start (CUDA error { PLAIN($status) }; does `nvidia-smi` work?)

## Why a host or the CPU device could not run.

breakage-no-driver-library = libcuda.so could not be loaded
breakage-foreign-driver-library = a libcuda.so other than the grader's was loaded
breakage-device-unavailable = the device cannot be opened ({ $error })
breakage-cannot-read = cannot read { $path }: { $cause }
breakage-cannot-write = cannot write { $path }: { $cause }
breakage-no-address-space = the CPU device cannot reserve address space; raise `ulimit -v`
breakage-no-thread-stack = the CPU device cannot map a thread's stack ({ $cause }); raise `ulimit -v`
breakage-unreadable-symbols = the program's symbols cannot be read

## Known faults of a set-up.

setup-compiler-too-new = { $newest ->
    [none] the C++ compiler is newer than this toolkit allows, so name an older one with NVCC_PREPEND_FLAGS='-ccbin g++-N'
   *[known] the C++ compiler is newer than this toolkit allows, so install g++-{ $newest } and set NVCC_PREPEND_FLAGS='-ccbin g++-{ $newest }'
}
setup-nvcc-and-gcc11 = nvcc 11.5 does not work with g++ 11, so install a newer toolkit, or g++-10 with NVCC_PREPEND_FLAGS='-ccbin g++-10'
setup-glibc-too-new = the C library is newer than this toolkit allows and another g++ will not help, so install CUDA 13.0 for glibc 2.41, or 13.2 for glibc 2.42
setup-gpu-too-old = CUDA 13 has dropped GPUs before sm_75, so install CUDA 12.9 or older
setup-toolkit-too-old = this toolkit is older than the GPU, so install a newer one
setup-driver-too-old = the driver is older than the toolkit, so update the driver, or install the CUDA version that `nvidia-smi` shows
setup-wrong-architecture = the code was not built for this GPU, so take any -arch or -gencode out of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, and use a toolkit no newer than the driver
setup-stub-not-linked = the linker needs the toolkit's stub, so add its lib64/stubs folder with -L, and never to LD_LIBRARY_PATH
setup-stub-hides-driver = the toolkit's stubs/ folder hides the driver, so take it out of LD_LIBRARY_PATH
setup-driver-mismatch = the driver was updated and its old kernel module is still loaded, so reboot
setup-wsl-debugger-off = on WSL2, set the DWORD HKLM\SOFTWARE\NVIDIA Corporation\GPUDebugger\EnableInterface to 1 in Windows' registry
setup-no-debugger-library = the driver's libcudadebugger.so.1 is missing, so install that package of the driver's version (in a container, mount it from the host)
setup-no-curses = this cuda-gdb is old and needs { $library }, so install the libncurses5 and libtinfo5 packages, or a newer toolkit
setup-wrong-python = this cuda-gdb wants a Python that is not installed, so install a newer toolkit, or the Python version that it names
setup-gdb-without-python = this gdb has no Python, so install the full `gdb` package in place of `gdb-minimal`
setup-gpu-drives-display = this GPU drives the screen, so set CUDA_DEBUGGER_SOFTWARE_PREEMPTION=1, or debug with --device cpu
setup-display-watchdog = the display's watchdog stops a kernel after a few seconds on a GPU that drives the screen, so use another GPU, or --device cpu
setup-disk-full = free some disk space
setup-out-of-memory = close other programs to free memory
setup-broken-compiler = install g++ again
setup-no-library = install that library, or give its folder with -L
setup-no-linker = install g++
setup-no-open-mp = install your compiler's OpenMP library, or set CXX=g++
machine-no-header = this exercise includes <{ $header }>, which this machine lacks; install that library with its headers (often a package whose name ends in -dev), or add its folder to CPATH
