//! The words for the typed reasons that a host and the CPU device report.

use grader_protocol::{Breakage, Gap, Operand, Reason, RuntimeFeature};

pub fn refusal(reason: &Reason) -> String {
    let show = |[x, y, z]: &[u32; 3]| format!("{x}×{y}×{z}");
    let role = |operand: &Operand| match operand {
        Operand::Source => "source",
        Operand::Destination => "destination",
    };
    match reason {
        Reason::EmptyGrid { grid } => format!("the grid is {} blocks, and no dimension may be 0", show(grid)),
        Reason::EmptyBlock { block } => format!("a block is {} threads, and no dimension may be 0", show(block)),
        Reason::TooManyThreads { block, limit } => {
            let threads: u128 = block.iter().map(|&n| u128::from(n)).product();
            format!("a block of {} has {threads} threads, and the limit is {limit}", show(block))
        }
        Reason::BlockTooLarge { block, limits } => {
            format!("a block is {} threads, and the limits are {}", show(block), show(limits))
        }
        Reason::GridTooLarge { grid, limits } => {
            format!("the grid is {} blocks, and the limits are {}", show(grid), show(limits))
        }
        Reason::TooMuchDynamicSharedMemory { asked, limit } => {
            format!("it asks for {asked} bytes of dynamic shared memory, and the limit is {limit}")
        }
        Reason::SharedMemoryOptInTooLarge { limit } => {
            format!("a block can have {limit} bytes of shared memory at most")
        }
        Reason::EmptyAllocation => "it allocates 0 bytes".into(),
        Reason::DoubleFree => "this memory was already freed".into(),
        Reason::NotAnAllocation => "the pointer is not the start of a CUDA allocation".into(),
        Reason::PastTheEnd { operand, bytes, room } => {
            format!("it covers {bytes} bytes, and the {} has only {room}", role(operand))
        }
        Reason::NullPointer { operand } => format!("the {} is a null pointer", role(operand)),
        Reason::OutsideAllocation { operand } => format!("the {} was freed, or lies outside its buffer", role(operand)),
        Reason::NotDeviceMemory { operand } => {
            format!("the {} is not device memory; check the direction and the order of the arguments", role(operand))
        }
        Reason::NoSuchVariable { name } => format!("there is no variable named `{name}`"),
        Reason::NotAVariable => "this is no `__device__` or `__constant__` variable".into(),
        Reason::EventWithoutTiming => "the event was created with timing disabled".into(),
        Reason::EventNotRecorded => "the event was never recorded".into(),
        Reason::NoSuchEvent => "the event was never created, or has been destroyed".into(),
    }
}

pub fn feature(feature: RuntimeFeature) -> &'static str {
    match feature {
        RuntimeFeature::DynamicParallelism => "a launch or a runtime call inside a kernel",
        RuntimeFeature::DeviceAllocation => "`malloc` or `new` in a kernel",
        RuntimeFeature::LargeTile => "a tile of more than 32 threads",
        RuntimeFeature::GridBarrier => "a barrier over the whole grid",
        RuntimeFeature::UntypedLaunch => "`cudaLaunchKernel` on a kernel that is cast to `void*`",
        RuntimeFeature::WaitForLaterBlock => "a block that waits for a later block",
    }
}

pub fn gap(gap: Gap) -> &'static str {
    match gap {
        Gap::BufferTooLarge => "a buffer was too large to be checked for races",
        Gap::WarpTooLong => "a warp ran too long between barriers for its requests to be counted exactly",
    }
}

pub fn breakage(breakage: &Breakage) -> String {
    match breakage {
        Breakage::NoDriverLibrary => "libcuda.so could not be loaded".into(),
        Breakage::ForeignDriverLibrary => "a libcuda.so other than the grader's was loaded".into(),
        Breakage::DeviceUnavailable { error } => format!("the device cannot be opened ({error})"),
        Breakage::CannotRead { path, cause } => format!("cannot read {path}: {cause}"),
        Breakage::CannotWrite { path, cause } => format!("cannot write {path}: {cause}"),
        Breakage::NoAddressSpace => "the CPU device cannot reserve address space; raise `ulimit -v`".into(),
        Breakage::NoThreadStack { cause } => {
            format!("the CPU device cannot map a thread's stack ({cause}); raise `ulimit -v`")
        }
        Breakage::UnreadableSymbols => "the program's symbols cannot be read".into(),
    }
}
