//! Wrong signature: a kernel whose parameters differ from those that the exercise's host passes.
//!
//! The class and the size of each parameter are compared, before the launch. Names, signedness and what a pointer
//! points to are not, so two swapped parameters of one type are not seen.

use grader_protocol::{Class, Problem, Signature};

/// Returns which parameters are read-only, or the mismatch. A kernel that is not listed may have any parameters.
pub fn check(signatures: &[Signature], kernel: &str, found: &[(Class, usize)]) -> Result<Vec<bool>, Box<Problem>> {
    let Some(signature) = signatures.iter().find(|signature| signature.name == kernel) else {
        return Ok(Vec::new());
    };
    let wanted = signature.parameters.iter().map(|parameter| (parameter.class, parameter.size));
    if wanted.eq(found.iter().copied()) {
        Ok(signature.parameters.iter().map(|parameter| parameter.read_only).collect())
    } else {
        Err(Box::new(Problem::Signature { kernel: kernel.into(), found: found.to_vec() }))
    }
}
