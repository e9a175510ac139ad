//! Local variables that are read before they are set.
//!
//! The translated kernel announces each local that it declares without a value, and fills it with a marker byte. The
//! hooks pass on only those accesses to the stack that meet this byte, and one flag for each byte then decides. As in
//! `uninitialized`, one set byte excuses a whole read, since copying a partly set struct is no mistake.
//!
//! Nothing announces the end of a variable's life. A record counts only while the thread is inside the same calls that
//! led to the declaration, as the same calls lay out the stack in the same way.

use crate::{
    Access, CallStack,
    log::{Kind, Log},
};
use grader_protocol::{Action, Problem};
use std::{collections::BTreeMap, ops::Range};

#[derive(Default)]
struct Local {
    name: &'static str,
    is_array: bool,
    /// The calls that led to the function that declares it, innermost first.
    callers: Vec<u64>,
    is_set: Vec<bool>,
}

/// The variables by their addresses. Each waiting thread has a stack of its own, so threads do not meet here.
#[derive(Default)]
pub struct Locals(BTreeMap<usize, Local>);

impl Locals {
    pub fn declare(&mut self, stack: impl CallStack, range: Range<usize>, name: &'static str, is_array: bool) {
        while let Some((&dead, _)) = self.0.range(range.start + 1..range.end).next() {
            self.0.remove(&dead);
        }
        let local = self.0.entry(range.start).or_default();
        (local.name, local.is_array) = (name, is_array);
        local.callers.clear();
        local.callers.extend(stack.calls().skip(1));
        local.is_set.clear();
        local.is_set.resize(range.len(), false);
    }

    pub fn check(&mut self, access: &Access<impl CallStack>, log: &mut Log) {
        let end = access.address.saturating_add(access.size);
        for (&start, local) in self.0.range_mut(..end).rev() {
            let offsets = access.address.saturating_sub(start)..local.is_set.len().min(end - start);
            if access.mode.action() != Action::Read {
                local.is_set.get_mut(offsets).unwrap_or_default().fill(true);
            } else if offsets.len() == access.size
                && !local.is_set[offsets].contains(&true)
                && access.by.stack.calls().skip(1).collect::<Vec<_>>().ends_with(&local.callers)
            {
                let problem = || Problem::UnsetLocal { name: local.name.into(), is_array: local.is_array };
                log.once(Kind::Uninitialized, access.by, problem);
            }
            if start <= access.address {
                break;
            }
        }
    }
}
