//! Rewrites the little of preprocessed CUDA that is not C++. Every token stays on its line.

pub mod cold_paths;
pub mod copies;
mod declarations;
pub mod flow;
mod host_branches;
mod instrumentation;
mod launches;
mod locals;
mod outline;
mod tokens;

pub use host_branches::with_host_branches;
pub use outline::{Outline, Space, objection};

use super::messages;
use grader_model::{Refusal, RefusalCause};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};
use tokens::Tokens;

#[derive(Clone, Copy)]
pub struct Purpose {
    /// If not, kernels add themselves to the list that a host looks them up in.
    pub whole_program: bool,
    /// Whether device code tells the checkers of its locals, and of the ends of its kernels.
    pub is_checked: bool,
}

struct Translation<'a> {
    source: &'a [u8],
    tokens: Tokens<'a>,
    /// New text for some of the tokens.
    replaced: BTreeMap<usize, String>,
    outline: Outline,
}

impl Translation<'_> {
    fn replace(&mut self, index: usize, text: impl Into<String>) {
        self.replaced.insert(index, text.into());
    }

    fn remove(&mut self, range: Range<usize>) {
        range.for_each(|index| self.replace(index, " "));
    }

    /// Puts a statement at the start of the body that opens here, once nothing more is to be replaced.
    fn start_body_with(&mut self, brace: usize, statement: &str) {
        // On the first statement's line it does not move a breakpoint, but it must not part a pragma from its loop.
        let gap = &self.source[self.tokens.0[brace].start..self.tokens.0[brace + 1].start];
        if gap.windows(7).any(|window| window == b"#pragma") {
            return self.replace(brace, format!("{{ {statement}"));
        }
        self.insert_before(brace + 1, statement);
    }

    fn insert_before(&mut self, index: usize, text: &str) {
        let token = self.replaced.remove(&index).unwrap_or_else(|| self.tokens.at(index).into());
        self.replace(index, format!("{text} {token}"));
    }

    fn refusal(&self, index: usize, message: &str) -> Box<Refusal> {
        Box::new(objection(RefusalCause::Diagnostic, message, self.tokens.place(index)))
    }

    /// Notes something that nvcc would refuse, and that the CPU device could run.
    fn object(&mut self, cause: RefusalCause, name: usize) {
        self.outline.objection.get_or_insert(objection(cause, self.tokens.at(name), self.tokens.place(name)));
    }
}

/// The student's files that went into preprocessed text.
pub fn own_files(source: &[u8]) -> BTreeSet<&str> {
    let markers = source.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"# "));
    let mut files: BTreeSet<_> = markers.filter_map(|line| str::from_utf8(line).ok()?.split('"').nth(1)).collect();
    files.retain(|file| !messages::is_foreign(file));
    files
}

pub fn translate(source: &[u8], purpose: Purpose) -> Result<(Vec<u8>, Outline), Box<Refusal>> {
    let source = &*instrumentation::without_pragmas(source);
    let mut translation =
        Translation { source, tokens: Tokens::read(source), replaced: BTreeMap::new(), outline: Outline::default() };
    instrumentation::disarm_attributes(&mut translation)?;
    translation.outline.note_names(&translation.tokens);
    let is_second_axis =
        |three: &[tokens::Token]| three[0].text == b"threadIdx" && three[0].is_own && three[2].text == b"y";
    translation.outline.uses_second_axis = translation.tokens.0.windows(3).any(is_second_axis);
    let kernels = declarations::translate(&mut translation, purpose)?;
    launches::translate(&mut translation)?;
    declarations::announce(&mut translation, &kernels, purpose);
    let (mut translated, mut copied) = (Vec::with_capacity(source.len()), 0);
    for (index, text) in translation.replaced {
        let token = &translation.tokens.0[index];
        translated.extend([&source[copied..token.start], text.as_bytes()].concat());
        copied = token.start + token.text.len();
    }
    translated.extend(&source[copied..]);
    translated.extend(needs(&translation.tokens, &translation.outline).bytes());
    Ok((translated, translation.outline))
}

/// Calls that do nothing, but that leave a symbol by which the device learns what the file needs of it.
fn needs(tokens: &Tokens, outline: &Outline) -> String {
    let is_own = |at: &usize| tokens.0[*at].is_own;
    let device_code = outline.functions.iter().filter_map(|function| function.body.clone()).flatten();
    let uses_heap = device_code.filter(is_own).any(|at| matches!(tokens.at(at), "malloc" | "new" | "cudaMalloc"));
    let chooses_second =
        |at: usize| tokens.at(at) == "cudaSetDevice" && tokens.at(at + 2).parse::<u8>().is_ok_and(|number| number > 0);
    let names_second_device = (0..tokens.0.len()).filter(is_own).any(chooses_second);
    let needs = [("uses_heap", uses_heap), ("names_second_device", names_second_device)];
    let call =
        |name| format!(" extern \"C\" int __grader_{name}(); static int __grader_did_{name} = __grader_{name}();");
    needs.into_iter().filter(|&(_, is_needed)| is_needed).map(|(name, _)| call(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: Purpose = Purpose { whole_program: true, is_checked: true };

    fn translated(source: &str) -> String {
        let text = String::from_utf8(translate(source.as_bytes(), PROGRAM).unwrap().0).unwrap();
        assert_eq!(text.lines().count(), source.lines().count());
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn literals_and_shifts_are_left_alone() {
        let source = r#"auto a = "k<<<1, 1>>>() __shared__", b = R"x(")<<<__global__)x"; int c = 1'000 << 2; T operator<< <T>(T);"#;
        assert_eq!(translated(source), source);
    }

    #[test]
    fn variables_are_told_from_functions() {
        for variable in [
            "__device__ int a;",
            "__device__ Pair<int, 2> a = {};",
            "__device__ float (*f)(int) = g;",
            "__device__ int a(5);",
        ] {
            assert!(translated(variable).contains("grader_device"), "{variable}");
        }
        for function in [
            "__device__ int f(int a);",
            "__device__ V operator=(V);",
            "auto f = [] __device__ { };",
            "extern __device__ int a;",
        ] {
            assert!(!translated(function).contains("grader_device"), "{function}");
        }
    }

    #[test]
    fn a_launch_may_span_lines_and_name_a_template() {
        let text = translated("if (a) ns::k<int, (2 > 1)>\n<< <f(a, b),\n 2 >> >(x, y);");
        assert!(text.starts_with("if (a) ::__grader::Launch( f(a, b), 2 )"), "{text}");
        assert!(text.contains("ns::k<int, (2 > 1)>(__grader_a...); }, x, y);"), "{text}");
    }

    #[test]
    fn locals_without_a_value_are_announced_and_nothing_else_is() {
        for (body, expected) in [
            ("float sum; sum += 1;", "sum"),
            ("unsigned int a = f(1, 2), b[3][2], *c; g(b, c);", "b c"),
            ("ns::Pair<int, 2> p; g(p);", "p"),
            ("for (int i; i < 3; i++) {}", "i"),
            ("int a; if (x) a = 1; g(a);", "a"),
            ("int a; a = a + 1;", "a"),
            ("int a, i; a = 1; if (x) for (i = 0; i < a; i++) {}", ""),
            ("int v; if (x) v = 1; v = __shfl_sync(~0, v, 0);", ""),
            ("auto a = f<int, b>(1), c = f<b, b, b>(2); g(b);", ""),
            ("for (; a * b; ) g(b); for (; a < b && c > d; ) g(d); a < b; c > d;", ""),
            ("struct S { int m; }; __shared__ int s[4]; static int t; g(m, s, t); return m;", ""),
            ("if (x) {} else y; goto y; ns::y; g(y);", ""),
        ] {
            let text = translated(&format!("__device__ void f() {{ {body} }}"));
            let names: Vec<_> = text.split("::unset(").skip(1).filter_map(|call| call.split(',').next()).collect();
            assert_eq!(names.join(" "), expected, "{body}");
        }
    }

    #[test]
    fn no_cut_of_a_file_makes_it_panic() {
        let source = "# 1 \"a\"\ntemplate <int N> __global__ void __launch_bounds__(N) k(int* a) { extern __shared__ int s[]; for (int i, j[2]; ; ) i++; R\"(a)\"; } int main() { k<1><<<1, 2>>>({1}, 0, '\\''); }";
        let refused = (0..source.len())
            .flat_map(|cut| [&source[..cut], &source[cut..]])
            .inspect(|part| drop(with_host_branches(part.as_bytes(), source.as_bytes())))
            .filter(|part| translate(part.as_bytes(), PROGRAM).is_err());
        assert!(refused.count() > 0);
    }
}
