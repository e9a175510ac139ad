//! Memory traffic by source line, as a table.

use crate::{
    diagnose::traffic::{self, Line},
    words::{figure, number},
};
use grader_protocol::Operation;
use serde::Serialize;

const MOST_ROWS: usize = 16;

/// The traffic of one case, or of a whole program.
#[derive(Serialize)]
pub struct Counts {
    pub case: Option<String>,
    /// The number of values in the case's output.
    pub outputs: Option<usize>,
    pub lines: Vec<Line>,
}

impl Counts {
    pub fn heading(&self) -> String {
        let case = self.case.as_ref().map(|case| format!(" on the case {case}")).unwrap_or_default();
        let cut = if self.lines.len() > MOST_ROWS { " (the busiest lines; --json has all)" } else { "" };
        format!("Memory traffic{case}, as the CPU device counts it{cut}:")
    }

    pub fn table(&self) -> String {
        let mut busiest: Vec<_> = self.lines.iter().enumerate().collect();
        busiest.sort_by_key(|(_, line)| std::cmp::Reverse(line.traffic.requests));
        busiest.truncate(MOST_ROWS);
        busiest.sort_by_key(|(index, _)| *index);
        let row = |Line { file, line, operation, traffic }: &Line| {
            let each = |amount: u64, what: &str| format!("{} {what}", figure(amount as f64 / traffic.requests as f64));
            vec![
                file.iter().zip(line).map(|(file, line)| format!("{file}:{line}")).collect(),
                traffic::name(*operation).into(),
                number(traffic.requests),
                match operation {
                    Operation::SharedAtomic => String::new(),
                    Operation::SharedLoad | Operation::SharedStore => each(traffic.conflicts, "conflicts"),
                    _ => each(traffic.sectors, "sectors  "),
                },
                self.outputs
                    .map_or(number(traffic.accesses), |outputs| figure(traffic.accesses as f64 / outputs as f64)),
            ]
        };
        let last = if self.outputs.is_some() { "per output" } else { "accesses" };
        super::table(&["line", "", "requests", "per request", last], 2, busiest.into_iter().map(|(_, line)| row(line)))
    }
}
