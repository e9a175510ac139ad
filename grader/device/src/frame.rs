//! Walks the frame pointers of the student's code, to learn which calls led to a hook.

use crate::module::Module;
use grader_checkers::{CallStack, LONGEST_TRACE};
use std::{cell::Cell, marker::PhantomData, ops::Range};

/// The start of every frame: the address of the caller's frame, and the address that the call returns to.
type FrameRecord = [usize; 2];

/// A link to a caller that is further up than this is not believed.
const LARGEST_FRAME: usize = 1 << 24;

/// The frame of a call that does not return during `'a`, or no frame. C++ passes one as `FRAME`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    address: usize,
    call: PhantomData<&'a FrameRecord>,
}

impl Frame<'_> {
    pub const NONE: Self = Self { address: 0, call: PhantomData };

    /// # Safety
    /// `address` must be 0, or that of a `Frame` whose call does not return while the result is in use.
    #[inline]
    pub unsafe fn from_address(address: usize) -> Self {
        Self { address, call: PhantomData }
    }

    #[inline]
    pub fn address(self) -> usize {
        self.address
    }
}

/// The calls that led to a frame, for as long as they are in the module.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub module: &'a Module,
    pub frame: Frame<'a>,
}

impl Stack<'_> {
    /// The function whose part of the stack holds `address`: the site of its call, and the address of its frame.
    pub fn owner_of(self, address: usize) -> Option<(u64, usize)> {
        let mut frame = self.frame.address;
        for site in self.calls() {
            // SAFETY: `calls` has just read this record.
            let [caller, _] = unsafe { *(frame as *const FrameRecord) };
            if (frame..caller).contains(&address) && caller - frame < LARGEST_FRAME {
                return Some((site, caller));
            }
            frame = caller;
        }
        None
    }
}

impl CallStack for Stack<'_> {
    #[inline]
    fn calls(self) -> impl Iterator<Item = u64> {
        walk(self.module, self.frame.address, |frame| {
            // SAFETY: the first frame is alive. `walk` goes on to a caller only if that is in the module, whose code
            // keeps frame pointers, and a caller outlives its callee.
            unsafe { (frame as *const FrameRecord).as_ref() }.copied()
        })
    }

    #[inline]
    fn origin(self) -> u64 {
        self.calls().find(|&site| !self.module.is_copier(site)).unwrap_or(0)
    }

    /// The copy of a struct is placed on the line that asks for it, and not on the struct's.
    fn trace(self) -> Vec<u64> {
        self.calls().skip_while(|&site| self.module.is_copier(site)).take(LONGEST_TRACE).collect()
    }

    #[inline]
    fn return_address(self) -> usize {
        // SAFETY: a `Frame` is null or alive.
        unsafe { (self.frame.address as *const FrameRecord).as_ref() }.map_or(0, |&[_, returns_to]| returns_to)
    }
}

/// The calls that led to `frame`, which a signal has found in a register or in a record, and so may be no frame at all.
///
/// # Safety
/// All of `stack` must stay readable while the result is in use.
pub unsafe fn doubtful_calls(module: &Module, frame: usize, stack: Range<usize>) -> impl Iterator<Item = u64> {
    walk(module, frame, move |frame| {
        let fits = stack.contains(&frame) && stack.end - frame >= size_of::<FrameRecord>();
        let is_readable = fits && frame.is_multiple_of(align_of::<FrameRecord>());
        // SAFETY: the record is aligned and lies inside `stack`.
        is_readable.then(|| unsafe { (frame as *const FrameRecord).read_volatile() })
    })
}

/// Yields the site of each call, innermost first, until `read` refuses a frame or a call comes from outside the module.
#[inline]
fn walk(module: &Module, mut frame: usize, read: impl Fn(usize) -> Option<FrameRecord>) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let [caller, returns_to] = read(frame)?;
        let after_call = module.site(returns_to)?;
        frame = if caller > frame && caller - frame < LARGEST_FRAME { caller } else { 0 };
        Some(after_call - 1)
    })
}

/// The addresses that the calling thread's calls return to, innermost first, by the unwinder and not by frame pointers.
///
/// In a signal handler they go on into the interrupted code. The first use loads the unwinder, so it must not be there.
pub fn unwind() -> impl Iterator<Item = usize> {
    let mut frames = [std::ptr::null_mut(); 32];
    // SAFETY: the length is the array's.
    let depth = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as i32) };
    frames.into_iter().take(depth as usize).map(|address| address as usize)
}

thread_local! {
    /// The frame of the runtime-API call in progress, which gives a line to a whole program's calls.
    static API_CALL: Cell<usize> = const { Cell::new(0) };
}

/// # Safety
/// This thread must call this function again before the call of `frame` returns.
pub unsafe fn set_api_call(frame: Frame) {
    API_CALL.set(frame.address);
}

pub fn with_api_call<T>(body: impl FnOnce(Frame) -> T) -> T {
    // SAFETY: by the contract of `set_api_call` that call is in progress on this thread, so it outlasts `body`.
    body(unsafe { Frame::from_address(API_CALL.get()) })
}
