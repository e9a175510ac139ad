//! Wrong signature: parameters other than those that the exercise's host passes.

use crate::module::Kernel;
use grader_protocol::{Class, Problem, SIGNATURES_VARIABLE, Signature};
use std::sync::LazyLock;

static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    std::env::var(SIGNATURES_VARIABLE).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
});

/// The class and size of each parameter, as the compiler saw them.
pub fn parameters(kernel: &Kernel) -> Vec<(Class, usize)> {
    // SAFETY: an entry points to `count` static pairs.
    let pairs = unsafe { std::slice::from_raw_parts(kernel.entry.parameters, kernel.entry.count) };
    let classes = [Class::Pointer, Class::Integer, Class::Float, Class::Struct];
    pairs.iter().map(|&[class, size]| (classes[class as usize], size as usize)).collect()
}

/// Which parameters are read-only, or the mismatch. A kernel that the exercise does not list is free.
pub fn check(kernel: &Kernel) -> Result<Vec<bool>, Box<Problem>> {
    let Some(signature) = SIGNATURES.iter().find(|signature| signature.name == kernel.name) else {
        return Ok(Vec::new());
    };
    let found = parameters(kernel);
    if signature.parameters.iter().map(|parameter| (parameter.class, parameter.size)).eq(found.iter().copied()) {
        Ok(signature.parameters.iter().map(|parameter| parameter.read_only).collect())
    } else {
        Err(Box::new(Problem::Signature { kernel: kernel.name.clone(), found }))
    }
}
