//! `kernel<<<configuration>>>(arguments)` becomes a call of `__grader::Launch` in `cuda/include/grader/launch.h`.

use super::{Refusal, Space, Tokens, Translation};
use grader_model::RefusalCause;
use std::ops::Range;

pub fn translate(translation: &mut Translation) -> Result<(), Box<Refusal>> {
    for open in 0..translation.tokens.0.len() {
        let tokens = &translation.tokens;
        if triple(tokens, open, "<") && tokens.before(open) != "operator" {
            launch(translation, open).ok_or_else(|| {
                translation.refusal(open, "a launch is written `kernel<<<blocks, threads>>>(arguments)`")
            })?;
            let name = kernel_name(&translation.tokens, open);
            if is_no_kernel(translation, name) {
                translation.object(RefusalCause::LaunchOfOtherFunction, name);
            }
        }
    }
    Ok(())
}

/// The last name before the `<<<` that starts here, and before any arguments of a template.
fn kernel_name(tokens: &Tokens, open: usize) -> usize {
    let end = if tokens.before(open) == ">" { tokens.partner(open - 1).unwrap_or(open) } else { open };
    end.saturating_sub(1)
}

/// Whether every kernel of this name takes a reference at this position.
fn takes_reference(Translation { tokens, outline, .. }: &Translation, name: usize, position: usize) -> bool {
    let mut kernels =
        outline.functions.iter().filter(|it| it.space == Space::Kernel && it.name == tokens.at(name)).peekable();
    kernels.peek().is_some() && kernels.all(|kernel| kernel.references.contains(&position))
}

/// Whether this name is that of some function, and of no kernel. It could also be that of a pointer to one.
fn is_no_kernel(Translation { tokens, outline, .. }: &Translation, name: usize) -> bool {
    let is_kernel = outline.functions.iter().any(|it| it.space == Space::Kernel && it.name == tokens.at(name));
    let mentions = || (0..name).filter(|&at| tokens.0[at].is_own && tokens.0[at].text == tokens.0[name].text);
    let declares_function = |at: usize| tokens.before(at) == "void" && tokens.at(at + 1) == "(";
    let is_called = |at: usize| matches!(tokens.at(at + 1), "(" | "<");
    tokens.is_name(name) && !is_kernel && mentions().any(declares_function) && mentions().all(is_called)
}

fn triple(tokens: &Tokens, first: usize, mark: &str) -> bool {
    (first..first + 3).all(|index| tokens.0.get(index).is_some_and(|token| token.text == mark.as_bytes()))
}

fn launch(translation: &mut Translation, open: usize) -> Option<()> {
    let tokens = &translation.tokens;
    let callee = callee_start(tokens, open)?..open;
    let mut close = open + 3;
    while !(triple(tokens, close, ">") && tokens.at(close + 3) == "(") {
        close = Some(tokens.skip(close)).filter(|_| !matches!(tokens.at(close), ";" | "}" | ""))?;
    }
    let arguments = split(tokens, close + 4..tokens.partner(close + 3)?);
    // These mean something only in the call itself, so they stay there and a placeholder is passed.
    let literal = |argument: &Range<usize>| {
        tokens.at(argument.start) == "{" || argument.len() == 1 && matches!(tokens.at(argument.start), "0" | "__null")
    };
    let literals: Vec<_> = arguments.iter().filter(|argument| literal(argument)).cloned().collect();
    let is_reference =
        |index: usize| takes_reference(translation, kernel_name(tokens, open), index) && !literal(&arguments[index]);
    let references: Vec<_> = (0..arguments.len()).filter(|&index| is_reference(index)).collect();
    let (parameters, passed) = if literals.is_empty() && references.is_empty() {
        ("auto&... __grader_a".into(), "__grader_a...".into())
    } else {
        let name = |index: usize| format!("__grader_a{index}");
        let passed = arguments.iter().enumerate().map(|(index, argument)| match references.contains(&index) {
            true => format!("*{}", name(index)),
            false if literal(argument) => tokens.joined(argument.clone()),
            false => name(index),
        });
        (
            (0..arguments.len()).map(|index| format!("auto& {}", name(index))).collect::<Vec<_>>().join(", "),
            passed.collect::<Vec<_>>().join(", "),
        )
    };
    let comma = if arguments.is_empty() { "" } else { ", " };
    let call = format!(
        "([&]({parameters}) __attribute__((always_inline)) {{ {}({passed}); }}{comma}",
        tokens.joined(callee.clone())
    );
    for range in [callee.start..open + 3, close..close + 3] {
        translation.remove(range);
    }
    translation.replace(open, "::__grader::Launch(");
    translation.replace(close, ")");
    translation.replace(close + 3, call);
    for argument in literals {
        translation.remove(argument.clone());
        translation.replace(argument.start, "0");
    }
    for Range { start, end } in references.into_iter().map(|index| arguments[index].clone()) {
        translation.insert_before(start, "::__grader::address_of(");
        translation.insert_before(end, ")");
    }
    Some(())
}

/// Where the expression that names the kernel starts.
fn callee_start(tokens: &Tokens, end: usize) -> Option<usize> {
    let mut start = end;
    loop {
        while matches!(tokens.before(start), ">" | "]") {
            start = tokens.partner(start - 1)?;
        }
        if tokens.before(start) == ")" {
            return tokens.partner(start - 1);
        }
        start = start.checked_sub(1).filter(|&name| tokens.is_name(name))?;
        let qualifier = start.wrapping_sub(2);
        let qualified = tokens.at(qualifier) == ">"
            || tokens.is_name(qualifier) && !matches!(tokens.at(qualifier), "else" | "return" | "do");
        match tokens.before(start) {
            "::" if !qualified => return Some(start - 1),
            "::" | "." | "->" => start -= 1,
            _ => return Some(start),
        }
    }
}

pub fn split(tokens: &Tokens, list: Range<usize>) -> Vec<Range<usize>> {
    let (mut arguments, mut start, mut at) = (Vec::new(), list.start, list.start);
    while at < list.end {
        if tokens.at(at) == "," {
            arguments.push(start..at);
            start = at + 1;
        }
        let template = (tokens.at(at) == "<")
            .then(|| tokens.partner(at))
            .flatten()
            .filter(|&end| matches!(tokens.at(end + 1), "(" | "{" | "::"));
        at = tokens.skip(template.unwrap_or(at));
    }
    arguments.extend((!list.is_empty()).then_some(start..list.end));
    arguments
}
