//! `__CUDA_ARCH__` is defined for device code only. nvcc compiles a file twice, and this joins the two versions.
//!
//! The device's version is the base. Where the host's version of a function's body differs, a host function gets that
//! one, and a `__host__ __device__` function gets both and chooses as it runs. All else stays the device's.

use super::Tokens;
use std::{collections::BTreeMap, ops::Range};

/// A body's file and line, and how many others start on that line before it.
type Key<'a> = (&'a [u8], u32, usize);

/// The braces of each function of the student's.
fn bodies<'a>(tokens: &Tokens<'a>) -> Vec<(Key<'a>, Range<usize>)> {
    let (mut bodies, mut at) = (Vec::<(Key, Range<usize>)>::new(), 0);
    while let Some(token) = tokens.0.get(at) {
        let opens_body = token.is_own
            && tokens.at(at) == "{"
            && matches!(tokens.before(at), ")" | "const" | "noexcept" | "override");
        if let Some(end) = opens_body.then(|| tokens.partner(at)).flatten() {
            let earlier =
                bodies.iter().rev().take_while(|((file, line, _), _)| (*file, *line) == (token.file, token.line));
            bodies.push(((token.file, token.line, earlier.count()), at..end));
            at = end;
        }
        at += 1;
    }
    bodies
}

fn bytes_of(tokens: &Tokens, body: &Range<usize>) -> Range<usize> {
    tokens.0[body.start].start..tokens.0[body.end].start + 1
}

/// Has the compiler take the next text for this token's line.
fn line_marker(tokens: &Tokens, index: usize) -> Vec<u8> {
    let token = &tokens.0[index];
    [format!("\n# {} \"", token.line).as_bytes(), token.file, b"\"\n"].concat()
}

pub fn with_host_branches(for_device: &[u8], for_host: &[u8]) -> Vec<u8> {
    let (device, host) = (Tokens::read(for_device), Tokens::read(for_host));
    let host_bodies: BTreeMap<_, _> = bodies(&host).into_iter().collect();
    let (mut joined, mut copied) = (Vec::new(), 0);
    for (key, body) in bodies(&device) {
        let is_same =
            |other: &Range<usize>| body.clone().map(|at| device.at(at)).eq(other.clone().map(|at| host.at(at)));
        let Some(host_body) = host_bodies.get(&key).filter(|other| !is_same(other)) else { continue };
        let has = |range: Range<usize>, word| range.into_iter().any(|at| device.at(at) == word);
        let head = device.statement_start(body.start)..body.start;
        let runs_on_device = has(head.start..body.end, "__device__") || has(head.clone(), "__global__");
        if runs_on_device && !has(head, "__host__") {
            continue;
        }
        let bytes = bytes_of(&device, &body);
        joined.extend([&for_device[copied..bytes.start], b"{"].concat());
        if runs_on_device {
            let test = b"if (__builtin_is_constant_evaluated() || ::__grader::is_on_device()) ";
            joined.extend([test, &for_device[bytes.clone()], b" else"].concat());
        }
        let host_text = &for_host[bytes_of(&host, host_body)];
        joined
            .extend([&line_marker(&host, host_body.start), host_text, &line_marker(&device, body.end), b"}"].concat());
        copied = bytes.end;
    }
    joined.extend(&for_device[copied..]);
    joined
}
