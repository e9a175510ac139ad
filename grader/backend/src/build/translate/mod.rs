//! Rewrites the little of preprocessed CUDA that is not C++. Every token stays on its line.

pub mod copies;
mod declarations;
mod launches;
mod tokens;

use super::messages;
use grader_model::Refusal;
use std::{collections::BTreeMap, ops::Range};
use tokens::Tokens;

struct Translation<'a> {
    tokens: Tokens<'a>,
    /// New text for some of the tokens.
    replaced: BTreeMap<usize, String>,
}

impl Translation<'_> {
    fn replace(&mut self, index: usize, text: impl Into<String>) {
        self.replaced.insert(index, text.into());
    }

    fn remove(&mut self, range: Range<usize>) {
        range.for_each(|index| self.replace(index, " "));
    }

    fn refusal(&self, index: usize, message: &str) -> Box<Refusal> {
        let token = &self.tokens.0[index];
        let file = Some(messages::plain_path(&String::from_utf8_lossy(token.file)));
        Box::new(Refusal {
            tool: "the CPU device's compiler".into(),
            message: message.into(),
            file,
            line: Some(token.line),
            ..Refusal::default()
        })
    }
}

/// With `enrol`, kernels also add themselves to the list that a host looks them up in.
pub fn translate(source: &[u8], enrol: bool) -> Result<Vec<u8>, Box<Refusal>> {
    let mut translation = Translation { tokens: Tokens::read(source), replaced: BTreeMap::new() };
    declarations::translate(&mut translation, enrol)?;
    launches::translate(&mut translation)?;
    let (mut translated, mut copied) = (Vec::with_capacity(source.len()), 0);
    for (index, text) in translation.replaced {
        let token = &translation.tokens.0[index];
        translated.extend([&source[copied..token.start], text.as_bytes()].concat());
        copied = token.start + token.text.len();
    }
    translated.extend(&source[copied..]);
    Ok(translated)
}

#[cfg(test)]
mod tests {
    use super::translate;

    fn translated(source: &str) -> String {
        let text = String::from_utf8(translate(source.as_bytes(), true).unwrap()).unwrap();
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
    fn no_cut_of_a_file_makes_it_panic() {
        let source = "# 1 \"a\"\ntemplate <int N> __global__ void __launch_bounds__(N) k(int* a) { extern __shared__ int s[]; R\"(a)\"; } int main() { k<1><<<1, 2>>>({1}, 0, '\\''); }";
        let refused = (0..source.len())
            .flat_map(|cut| [&source[..cut], &source[cut..]])
            .filter(|part| translate(part.as_bytes(), true).is_err());
        assert!(refused.count() > 0);
    }
}
