//! Memory traffic by source line, as a table.

use crate::{
    diagnose::traffic::{self, Line},
    words::{figure, number},
};
use grader_protocol::Operation;
use serde::{Deserialize, Serialize};

const MOST_ROWS: usize = 16;

/// The traffic of one case, or of a whole program.
#[derive(Serialize, Deserialize)]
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
        format!("Traffic{case}, with sectors and conflicts for each request{cut}:")
    }

    pub fn table(&self) -> String {
        let mut busiest: Vec<_> = self.lines.iter().enumerate().collect();
        busiest.sort_by_key(|(_, line)| std::cmp::Reverse(line.traffic.requests));
        busiest.truncate(MOST_ROWS);
        busiest.sort_by_key(|(index, _)| *index);
        let row = |Line { file, line, operation, traffic }: &Line| {
            let each = |amount: u64, applies: bool| {
                if applies { figure(amount as f64 / traffic.requests as f64) } else { String::new() }
            };
            vec![
                file.iter().zip(line).map(|(file, line)| format!("{file}:{line}")).collect(),
                traffic::name(*operation).into(),
                number(traffic.requests),
                each(traffic.sectors, !operation.is_shared()),
                each(traffic.conflicts, matches!(operation, Operation::SharedLoad | Operation::SharedStore)),
                self.outputs
                    .map_or(number(traffic.accesses), |outputs| figure(traffic.accesses as f64 / outputs as f64)),
            ]
        };
        let last = if self.outputs.is_some() { "per output" } else { "accesses" };
        super::table(
            &["line", "", "requests", "sectors", "conflicts", last],
            2,
            busiest.into_iter().map(|(_, line)| row(line)),
        )
    }
}
