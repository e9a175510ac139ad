//! How well a wrong picture's pattern is named, over four filters.

use crate::{Suite, add_exhaustive, support::*};
use std::collections::BTreeMap;

pub fn tests(suite: &mut Suite) {
    add_exhaustive!(suite, []; the_confusion_table_in_the_docs_is_current);
}

/// tp0, with another filter as its solution.
fn lab_for(filter: &str) -> Lab {
    let lab = Lab::solved(Device::Cpu);
    std::fs::remove_file(lab.path("exercises/tp0/reference.rs")).unwrap();
    lab.write("solutions/tp0/kernel.cu", renamed(&read(fixture(&format!("mistakes/{filter}/right.cu")))));
    lab.grader("bless tp0").exits(0);
    lab
}

fn renamed(kernel: &str) -> String {
    kernel.replace("void filter(", "void gpuBlur(")
}

fn the_confusion_table_in_the_docs_is_current() {
    let mut table = BTreeMap::<String, (usize, Vec<String>)>::new();
    for filter in ["blur", "dilate", "invert", "sharpen"] {
        let lab = lab_for(filter);
        for path in cuda_files(fixture(&format!("mistakes/{filter}"))).iter().filter(|path| stem(path) != "right") {
            let kernel = read(path);
            let expected: Vec<_> =
                kernel.lines().next().unwrap().trim_start_matches("// expect: ").split('|').collect();
            lab.write(KERNEL, renamed(&kernel));
            let report = lab.check();
            assert_ne!(report.kind(), "pass", "{}", path.display());
            match expected.iter().find(|kind| **kind == report.kind()) {
                Some(kind) => table.entry(kind.to_string()).or_default().0 += 1,
                None => {
                    let miss = format!("`{}` for {filter}/{}", report.kind(), stem(path));
                    table.entry(expected[0].into()).or_default().1.push(miss);
                }
            }
        }
    }
    let mut rows: String = table
        .iter()
        .map(|(kind, (right, others))| {
            format!("| `{kind}` | {} | {right} | {} |\n", right + others.len(), others.join("; "))
        })
        .collect();
    let (right, wrong) = table.values().fold((0, 0), |sum, (right, others)| (sum.0 + right, sum.1 + others.len()));
    rows += &format!("| all | {} | {right} | |\n", right + wrong);
    assert!(read(repository().join("docs/patterns.md")).contains(&rows), "docs/patterns.md should have\n{rows}");
}
