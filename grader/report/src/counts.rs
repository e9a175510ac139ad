//! Memory traffic by source line, as a table.

use crate::{
    catalogue::Message,
    text,
    words::{figure, number},
};
use grader_model::{CaseTraffic, TrafficLine, protocol::Operation};
use std::cmp::Reverse;

const MOST_ROWS: usize = 16;

pub fn heading(CaseTraffic { case, lines, .. }: &CaseTraffic) -> String {
    text!("traffic-heading", case, has_case = case.is_some(), is_cut = lines.len() > MOST_ROWS)
}

pub fn table(CaseTraffic { outputs, lines, .. }: &CaseTraffic) -> String {
    let mut busiest: Vec<_> = (0..lines.len()).collect();
    busiest.sort_by_key(|&index| Reverse(lines[index].traffic.requests));
    busiest.truncate(MOST_ROWS);
    busiest.sort();
    let header = [
        text!("column-line"),
        String::new(),
        text!("column-requests"),
        text!("column-sectors"),
        text!("column-conflicts"),
        if outputs.is_some() { text!("column-per-output") } else { text!("column-accesses") },
    ];
    let rows = busiest.into_iter().map(|index| row(&lines[index], *outputs));
    crate::table(&header.each_ref().map(String::as_str), 2, rows)
}

fn row(TrafficLine { file, line, operation, traffic }: &TrafficLine, outputs: Option<usize>) -> Vec<String> {
    let per_request = |amount: u64, applies: bool| {
        if applies { figure(amount as f64 / traffic.requests as f64) } else { String::new() }
    };
    vec![
        file.iter().zip(line).map(|(file, line)| format!("{file}:{line}")).collect(),
        Message::of_variant("operation", operation).text(),
        number(traffic.requests),
        per_request(traffic.sectors, !operation.is_shared()),
        per_request(traffic.conflicts, matches!(operation, Operation::SharedLoad | Operation::SharedStore)),
        outputs.map_or(number(traffic.accesses), |outputs| figure(traffic.accesses as f64 / outputs as f64)),
    ]
}
