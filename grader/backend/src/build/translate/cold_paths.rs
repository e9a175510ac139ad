//! Moves the calls that report an overflow to the end of their function, in g++'s assembly for x86-64.
//!
//! At `-O0` g++ leaves each such call in line and jumps over it. A jump that is taken after every signed operation
//! makes a kernel about a fifth slower, and one that is not taken costs next to nothing.

use crate::build::messages;
use std::collections::BTreeSet;

/// If these lines start with the check of an overflow: its target, and the instructions that it jumps over.
fn check<'a>(lines: &'a [&'a str]) -> Option<(&'a str, &'a [&'a str])> {
    let target = lines.first()?.strip_prefix("\tjno\t")?;
    let is_straight = |line: &&&str| line.starts_with('\t') && !line.starts_with("\tj") && !line.starts_with("\t.cfi");
    let skipped = &lines[1..=lines[1..].iter().take_while(is_straight).count()];
    let ends_at_target = lines.get(skipped.len() + 1)?.strip_suffix(':') == Some(target);
    (ends_at_target && skipped.last()?.contains("__ubsan_handle_")).then_some((target, skipped))
}

/// The number of the file, the line and the column.
fn location(line: &str) -> Option<Vec<&str>> {
    Some(line.strip_prefix("\t.loc ")?.split(' ').take(3).collect())
}

pub fn move_out_of_line(assembly: &str) -> String {
    let lines: Vec<_> = assembly.lines().collect();
    let (mut moved, mut cold, mut own_files) = (String::with_capacity(assembly.len()), String::new(), BTreeSet::new());
    let (mut here, mut is_statement, mut taken_out) = (Vec::new(), true, 0..0);
    for (index, &line) in lines.iter().enumerate() {
        if let Some((number, name)) = line.strip_prefix("\t.file ").and_then(|rest| rest.split_once(" \"")) {
            own_files.extend((!messages::is_foreign(name)).then_some(number));
        }
        // A header's inlined code gets the student's line only from where it lies.
        let is_own = here.first().is_some_and(|file| own_files.contains(file));
        if let Some(found) = location(line) {
            is_statement = line.split_once("is_stmt ").map_or(is_statement, |(_, value)| value.starts_with('1'));
            here = found;
            moved += &format!("{line} is_stmt {}\n", u8::from(is_statement));
        } else if let Some((target, skipped)) = check(&lines[index..]).filter(|_| is_own) {
            moved += &format!("\tjo\t.Lcold{index}\n");
            // These are no statements, so that a debugger puts no breakpoint there.
            let mark = |place: &[&str]| format!("\t.loc {} is_stmt 0\n", place.join(" "));
            cold += &format!(".Lcold{index}:\n{}", mark(&here));
            cold.extend(skipped.iter().map(|line| location(line).map_or_else(|| format!("{line}\n"), |it| mark(&it))));
            cold += &format!("\tjmp\t{target}\n");
            taken_out = index..index + 1 + skipped.len();
        } else if !taken_out.contains(&index) {
            if line == "\t.cfi_endproc" && !cold.is_empty() {
                // The frame is still there, though the epilogue comes before.
                moved += &format!("\t.cfi_def_cfa 6, 16\n{}", std::mem::take(&mut cold));
            }
            moved.extend([line, "\n"]);
        }
    }
    moved
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_call_that_reports_an_overflow_is_moved_and_it_keeps_its_line() {
        let checked = |call: &str| {
            format!("\t.file 1 \"a.cu\"\n\t.loc 1 7 2\n\tjno\t.L2\n\tcall\t{call}\n.L2:\n\tret\n\t.cfi_endproc\n")
        };
        assert!(super::move_out_of_line(&checked("other")).contains("\tjno\t.L2\n\tcall\tother\n.L2:"));
        let moved = super::move_out_of_line(&checked("__ubsan_handle_add_overflow"));
        let (hot, cold) = moved.split_once("\tret\n").unwrap();
        assert!(hot.ends_with("\tjo\t.Lcold2\n.L2:\n"), "{hot}");
        assert!(
            cold.contains(".Lcold2:\n\t.loc 1 7 2 is_stmt 0\n\tcall\t__ubsan_handle_add_overflow\n\tjmp\t.L2\n"),
            "{cold}"
        );
    }
}
