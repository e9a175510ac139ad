//! What can be told of C++ code from its text alone, for drafting an exercise.

use grader_sys::pattern;
use std::ops::Range;

/// The code with blanks in place of its comments and of the insides of its literals. Every offset and line stays.
pub fn without_comments(source: &str) -> String {
    blanked(source, false)
}

/// The same with its literals, which are part of what it does.
pub fn with_literals(source: &str) -> String {
    blanked(source, true)
}

fn blanked(source: &str, keeps_literals: bool) -> String {
    let hidden = pattern(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#);
    let blank = |parts: &regex_lite::Captures| -> String {
        let (text, is_literal) = (&parts[0], !parts[0].starts_with('/'));
        let is_kept = |byte: u8| byte == b'\n' || byte == b'"' && is_literal;
        match is_literal && keeps_literals {
            true => text.into(),
            false => text.bytes().map(|byte| if is_kept(byte) { byte as char } else { ' ' }).collect(),
        }
    };
    hidden.replace_all(source, blank).into()
}

/// The inside of the brackets that open at this offset.
pub fn bracketed(code: &str, open: usize) -> Option<Range<usize>> {
    let opening = *code.as_bytes().get(open)?;
    let closing = match opening {
        b'(' => b')',
        b'<' => b'>',
        _ => b'}',
    };
    let mut depth = 0;
    let close = code.bytes().skip(open).position(|byte| {
        depth += i32::from(byte == opening) - i32::from(byte == closing);
        depth == 0
    })?;
    Some(open + 1..open + close)
}

/// A function's definition.
pub struct Function<'a> {
    pub name: &'a str,
    /// What stands before its name, such as `template <int N> __global__ void`.
    pub head: &'a str,
    pub parameters: &'a str,
    pub body: &'a str,
}

impl Function<'_> {
    pub fn is_kernel(&self) -> bool {
        self.head.contains("__global__")
    }
}

/// The functions that code without comments defines outside any other function.
pub fn functions(code: &str) -> Vec<Function<'_>> {
    let (call, mut found, mut from) = (pattern(r"\b([A-Za-z_]\w*)\s*\("), Vec::new(), 0);
    while let Some((parts, whole)) = call.captures_at(code, from).and_then(|parts| Some((parts.get(1)?, parts.get(0)?)))
    {
        let Some(parameters) = bracketed(code, whole.end() - 1) else { break };
        let rest = &code[parameters.end + 1..];
        let opening = code.len() - rest.trim_start().len();
        from = parameters.end;
        if let Some(body) = code[opening..].starts_with('{').then(|| bracketed(code, opening)).flatten() {
            let before = &code[..parts.start()];
            let directive = before.rfind('#').and_then(|at| Some(at + before[at..].find('\n')?));
            let start = before.rfind([';', '}', '{']).max(directive).map_or(0, |at| at + 1);
            from = body.end;
            found.push(Function {
                name: parts.as_str(),
                head: &before[start..],
                parameters: &code[parameters],
                body: &code[body],
            });
        }
    }
    found
}

pub fn kernel_names(source: &str) -> Vec<String> {
    let code = without_comments(source);
    functions(&code).iter().filter(|function| function.is_kernel()).map(|function| function.name.into()).collect()
}

pub fn empty_functions(source: &str) -> usize {
    functions(&without_comments(source)).iter().filter(|function| function.body.trim().is_empty()).count()
}

pub fn has_main(source: &str) -> bool {
    pattern(r"\b(?:int|void|auto)\s+main\s*\([^;{]*\{").is_match(&without_comments(source))
}

/// The line of the first `<<<…>>>` that the host is to run.
pub fn first_launch(source: &str) -> Option<usize> {
    let code = without_comments(source);
    let in_host =
        functions(&code).into_iter().filter(|function| !function.is_kernel() && !function.head.contains("__device__"));
    let offset =
        in_host.filter_map(|function| Some(function.body.as_ptr() as usize + function.body.find("<<<")?)).next()?;
    Some(1 + code[..offset - code.as_ptr() as usize].matches('\n').count())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "// int main() { é\n#define F(x) (x)\ntemplate <int N> __global__ void __launch_bounds__(64) k(int* a) {\n\
        if (a) { printf(\"} <<<\"); }\n}\nvoid go(int* a);\nvoid go(int* a) {\n k<2><<<1, 1>>>(a);\n}\n";

    #[test]
    fn comments_literals_and_declarations_define_nothing() {
        let code = without_comments(CODE);
        let found: Vec<_> = functions(&code).iter().map(|it| (it.name, it.is_kernel(), it.parameters)).collect();
        assert_eq!(found, [("k", true, "int* a"), ("go", false, "int* a")]);
        assert_eq!((code.len(), has_main(CODE), first_launch(CODE)), (CODE.len(), false, Some(8)));
    }
}
