//! What the CPU device caught, in the student's terms.

use super::{
    Finding, Kind,
    buffers::{self, Spot},
    failures,
};
use crate::{
    run::symbols::{Symbols, plain_name},
    words::{self, count},
};
use grader_protocol::{Action, Actor, Buffer, Class, Fault, Problem, Signature, Thread, Touch};

pub const BOUNDS_ADVICE: &str = "A grid is rounded up to whole blocks, so some threads have no element. Check the guard, the index, and the size that was allocated. On a GPU this often goes unnoticed.";
pub const ALIGNMENT_ADVICE: &str = "A GPU loads and stores a value only at a multiple of its size. Casting a pointer to a wider type keeps its address, aligned or not.";
pub const BARRIER_ADVICE: &str = "Every thread of a block that has not returned must reach the same `__syncthreads()`. Move the barrier out of any branch or loop that threads take differently.";
pub const SHARED_RACE_ADVICE: &str = "Put `__syncthreads()` between a write and any other thread's use of it, and again before it is overwritten. Updates that several threads make need an atomic.";
pub const UNINITIALIZED_ADVICE: &str = "Fresh device memory holds anything, and often zeros by luck. Copy or set it before the kernel reads it or adds to it, and check the size of that copy.";

pub struct Wording<'a> {
    pub symbols: Option<&'a Symbols<'a>>,
    pub signatures: &'a [Signature],
    pub text_of: &'a dyn Fn(&str) -> Option<String>,
}

/// `5`, or `(5, 2)` where there is more than one dimension.
pub fn index(at: [u32; 3], extent: [u32; 3]) -> String {
    match extent {
        [_, 1, 1] => at[0].to_string(),
        [.., 1] => format!("({}, {})", at[0], at[1]),
        _ => format!("({}, {}, {})", at[0], at[1], at[2]),
    }
}

fn who(actor: &Actor) -> String {
    actor.thread.map_or("the host".into(), |at| {
        format!("thread {} of block {}", index(at.thread, at.block_dim), index(at.block, at.grid_dim))
    })
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::Read => "reads",
        Action::Write => "writes",
        Action::Atomic => "atomically updates",
    }
}

fn is_shared(touch: &Touch) -> bool {
    matches!(touch.buffer, Buffer::DynamicShared | Buffer::Variable { shared: true, .. })
}

fn warp(at: Thread) -> u32 {
    (at.thread[0] + at.block_dim[0] * (at.thread[1] + at.block_dim[1] * at.thread[2])) / 32
}

impl Wording<'_> {
    pub fn place(&self, actor: &Actor) -> Option<(String, u32)> {
        self.symbols?.place(&actor.trace)
    }

    fn on_line(&self, actor: &Actor, here: &Actor) -> String {
        match (self.place(actor), self.place(here)) {
            (Some(theirs), Some(mine)) if theirs == mine => " on the same line".into(),
            (Some((file, line)), mine) if mine.as_ref().is_some_and(|mine| mine.0 != file) => {
                format!(" at {file}:{line}")
            }
            (Some((_, line)), _) => format!(" on line {line}"),
            _ => String::new(),
        }
    }

    /// Nothing for a feature that the device lacks, which is no fault of the student's.
    pub fn finding(&self, Fault { launch, problem, by }: &Fault) -> Option<Finding> {
        let (subject, place) = (who(by), self.place(by));
        let does = |touch: &Touch| {
            format!("{subject} {} {}", verb(touch.action), Spot::new(touch, &by.trace, self.symbols).name())
        };
        let finding = match problem {
            Problem::OutOfBounds(touch) => self.out_of_bounds(touch, by),
            Problem::BadIndex { index, array_type } => {
                let source = place.as_ref().and_then(|(file, line)| Some((self.text_of)(file)?.lines().nth((*line as usize).checked_sub(1)?)?.to_owned()));
                let what = buffers::bad_index(*index, array_type, &source.unwrap_or_default(), |name| self.symbols?.variable(&by.trace, name));
                Finding::new(Kind::OutOfBounds, format!("{subject} uses {what}")).advise("Compare the array's declared size with the range of this index: the block's size, any halo, and the loop's last turn.")
            }
            Problem::Misaligned { touch, alignment } => {
                Finding::new(Kind::Misaligned, format!("{}, whose address is no multiple of {alignment}", does(touch))).advise(ALIGNMENT_ADVICE)
            }
            &Problem::Uninitialized { ref touch, inherited } => {
                let (why, advice) = match (is_shared(touch), inherited) {
                    (true, _) => ("no thread of its block has written", "Shared memory starts with whatever the last block left. Set every element that is read, halo and tail included, then `__syncthreads()`."),
                    (_, true) => ("neither the host nor an earlier launch has written", "An earlier launch had this buffer and left this part alone. Check that launch's grid and guard, and the sizes of the copies."),
                    _ => ("nothing has written", UNINITIALIZED_ADVICE),
                };
                Finding { inherited, ..Finding::new(Kind::UninitializedRead, format!("{}, which {why}", does(touch))).advise(advice) }
            }
            Problem::Race { touch, earlier, earlier_action } => {
                let other = format!("{} {} it{}", who(earlier), verb(*earlier_action), self.on_line(earlier, by));
                let advice = match by.thread.zip(earlier.thread) {
                    Some((a, b)) if a.block != b.block => "Blocks run in any order, and no barrier spans them. Give each element one writer, use an atomic, or read from one buffer and write to another.",
                    Some((a, b)) if warp(a) == warp(b) => &format!("{SHARED_RACE_ADVICE} Even the lanes of one warp do not run in lockstep: they need `__syncwarp()`."),
                    _ => SHARED_RACE_ADVICE,
                };
                Finding::new(Kind::Race, format!("{}, and {other}, with nothing to order the two", does(touch))).advise(advice).and_at(self.place(earlier))
                    .measure("atomics", [touch.action, *earlier_action].iter().filter(|&&action| action == Action::Atomic).count())
            }
            Problem::Unsynchronized(action) => Finding::new(Kind::Race, format!("the host {} memory that the device may still be writing", verb(*action)))
                .advise("A launch or an asynchronous copy returns at once. Call `cudaDeviceSynchronize()`, or wait for the stream, first."),
            Problem::HostTouchedDevice(action) => Finding::new(Kind::Crash, format!("the host {} device memory directly", verb(*action)))
                .advise("Only kernels can follow a pointer from `cudaMalloc`. Use `cudaMemcpy`, or `cudaMallocManaged`."),
            Problem::HostOverrun { action, size, buffer_size } => Finding::new(Kind::OutOfBounds, format!("this copy {} {} of a host buffer that has {}", verb(*action), count(*size, "byte"), words::number(buffer_size)))
                .advise("`malloc` and `cudaMemcpy` both count bytes. Look for a missing `* sizeof(…)`."),
            Problem::Divergence { other, in_warp } => {
                let (what, advice) = match in_warp {
                    true => ("in this warp function for a lane that never comes:", "Every lane that the mask names must make the same call. Narrow the mask, or move the call out of the branch."),
                    false => ("at this barrier, while", BARRIER_ADVICE),
                };
                let message = format!("{subject} waits {what} {} waits elsewhere{}", who(other), self.on_line(other, by).replacen(' ', ", ", 1));
                Finding::new(Kind::BarrierDivergence, message).advise(advice).and_at(self.place(other))
            }
            Problem::NotInMask { mask } => Finding::new(Kind::BarrierDivergence, format!("{subject} calls a warp function with the mask {mask:#010x}, which leaves its own lane out"))
                .advise("The mask must name every lane that makes the call. `__ballot_sync` before the branch gives it."),
            Problem::DivisionByZero => Finding::new(Kind::Arithmetic, format!("{subject} divides an integer by zero"))
                .advise("A GPU does not stop at this, and the result is arbitrary. Look at why the divisor is 0 for this thread."),
            Problem::CastOutOfRange { value, target } => {
                let target = target.split('\'').rfind(|part| part.contains(char::is_alphabetic)).unwrap_or(target);
                Finding::new(Kind::Arithmetic, format!("{subject} converts {value} to `{target}`, which cannot hold it")).advise("The result is undefined. Clamp the value to the type's range before converting it.")
            }
            Problem::InputModified(touch) => Finding::new(Kind::InputModified, format!("{}, which the kernel may only read", does(touch)))
                .advise("Other threads, and later passes, still need the input. Write results to the output only."),
            Problem::MissingKernel { wanted, present } => return Some(self.missing_kernel(wanted, present)),
            Problem::Signature { kernel, found } => self.signature(kernel, found),
            Problem::MissingArguments { kernel, needed } => Finding::new(Kind::Signature, format!("`{kernel}` has {}, and the launch passes fewer", count(*needed, "parameter")))
                .advise("Nothing checks a launch's arguments: give one `.arg(…)` for each parameter, in order."),
            Problem::Trap => Finding::new(Kind::Assert, format!("{subject} calls `__trap()`")),
            Problem::Assert { condition } => Finding::new(Kind::Assert, format!("{subject} fails the assertion `{}`", words::printable(condition))),
            Problem::Crash { stack_overflow: true, .. } => Finding::new(Kind::Crash, format!("{subject} overflows its stack")).advise("Look for a recursion without an end, or a very large local array."),
            Problem::Crash { signal, .. } => Finding::new(Kind::Crash, format!("{subject} crashes with {}", failures::signal_name(*signal))),
            Problem::Interrupted => Finding::new(Kind::Timeout, format!("{subject} was still running when the time ran out")).advise(failures::LOOP_ADVICE),
            Problem::Refused { error, reason } => {
                Finding { error: Some(error.clone()), ..Finding::new(Kind::DriverError, format!("a CUDA call fails with {error}: {}", crate::reasons::refusal(reason))) }
            }
            Problem::Unsupported(_) => return None,
        };
        let finding = match problem {
            Problem::OutOfBounds(touch)
            | Problem::Misaligned { touch, .. }
            | Problem::Uninitialized { touch, .. }
            | Problem::Race { touch, .. }
            | Problem::InputModified(touch) => self.measured(finding, touch, by),
            _ => finding,
        };
        let (block, thread) = by.thread.map(|at| (at.block, at.thread)).unzip();
        Some(Finding { launch: *launch, block, thread, ..finding.at(place) })
    }

    /// What lets a rule tell two faults of one kind apart.
    fn measured(&self, finding: Finding, touch: &Touch, by: &Actor) -> Finding {
        let mut finding = finding
            .measure("access", &*format!("{:?}", touch.action).to_lowercase())
            .measure("memory", if is_shared(touch) { "shared" } else { "global" });
        if finding.kind == Kind::OutOfBounds {
            finding = finding.measure("side", if touch.offset < 0 { "before" } else { "after" });
        }
        Spot::new(touch, &by.trace, self.symbols)
            .buffer()
            .into_iter()
            .fold(finding, |finding, name| finding.measure("buffer", name))
    }

    fn out_of_bounds(&self, touch: &Touch, by: &Actor) -> Finding {
        let spot = Spot::new(touch, &by.trace, self.symbols);
        let (what, advice) = match touch.buffer {
            Buffer::Freed => {
                ("device memory that has been freed".into(), "Free a buffer only after the last launch that uses it.")
            }
            Buffer::Null => (
                "through a null pointer".into(),
                "Check that the allocation succeeded, and that the launch passes its arguments in the kernel's order.",
            ),
            Buffer::Foreign { parameter } => {
                let name = parameter.and_then(|index| self.symbols?.parameter(&by.trace, index));
                let what = name.map_or("an address that is in no device buffer".into(), |pointer| {
                    format!("through `{}`, which does not point to device memory", pointer.name)
                });
                (
                    what,
                    "A kernel cannot follow a host pointer, even one inside a struct. Pass device buffers, in the kernel's order; otherwise look for a wild index or an unset pointer.",
                )
            }
            Buffer::DynamicShared => (
                format!("{}, {}", spot.name(), spot.overrun()),
                "The launch sets the size of dynamic shared memory, in bytes. Compare it with the range of this index.",
            ),
            _ => (format!("{}, {}", spot.name(), spot.overrun()), BOUNDS_ADVICE),
        };
        Finding::new(Kind::OutOfBounds, format!("{} {} {what}", who(by), verb(touch.action))).advise(advice)
    }

    fn missing_kernel(&self, wanted: &str, present: &[(String, u64)]) -> Finding {
        let place = |site: &u64| self.symbols?.place(&[*site]);
        let wanted = &words::printable(wanted);
        let finding = if let Some((symbol, site)) = present.iter().find(|(symbol, _)| plain_name(symbol) == *wanted) {
            Finding::new(
                Kind::MissingKernel,
                format!("the host looks for `{wanted}`, but C++ has renamed this kernel to `{symbol}`"),
            )
            .advise("Declare it `extern \"C\"`, so that it keeps its name.")
            .at(place(site))
        } else {
            let names: Vec<_> = present.iter().map(|(symbol, _)| format!("`{}`", plain_name(symbol))).collect();
            let has = if names.is_empty() {
                "none that a host can load".into()
            } else {
                format!("only {}", words::list(&names))
            };
            // If the host asks for the exercise's own name, the kernel is the one that is misnamed.
            let misnamed =
                present.first().filter(|_| self.signatures.iter().any(|signature| signature.name == *wanted));
            Finding::new(
                Kind::MissingKernel,
                format!("the host looks for a kernel named `{wanted}`, and the file has {has}"),
            )
            .advise(failures::KERNEL_ADVICE)
            .at(misnamed.and_then(|(_, site)| place(site)))
        };
        Finding { error: Some(failures::NOT_FOUND.into()), launch: 0, ..finding }
    }

    fn signature(&self, kernel: &str, found: &[(Class, usize)]) -> Finding {
        let wanted = self
            .signatures
            .iter()
            .find(|signature| signature.name == kernel)
            .map_or(&[][..], |signature| &signature.parameters);
        let describe = |(class, size): (Class, usize)| match class {
            Class::Pointer => "a pointer".into(),
            _ => format!("{} {size}-byte {}", if size == 8 { "an" } else { "a" }, format!("{class:?}").to_lowercase()),
        };
        let differing =
            wanted.iter().zip(found).enumerate().find(|(_, (wanted, found))| (wanted.class, wanted.size) != **found);
        let message = match differing.filter(|_| wanted.len() == found.len()) {
            Some((index, (wanted, found))) => {
                format!(
                    "parameter {} of `{kernel}` is {}, but the host passes `{}` as {}",
                    index + 1,
                    describe(*found),
                    wanted.name,
                    describe((wanted.class, wanted.size))
                )
            }
            None => format!("`{kernel}` has {}, but the host passes {}", count(found.len(), "parameter"), wanted.len()),
        };
        let list: Vec<_> = wanted
            .iter()
            .map(|parameter| format!("`{}` ({})", parameter.name, describe((parameter.class, parameter.size))))
            .collect();
        Finding::new(Kind::Signature, message).advise(format!(
            "A launch copies raw bytes and converts nothing. The parameters must be {}.",
            words::list(&list)
        ))
    }
}
