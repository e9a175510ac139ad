//! The correct temperatures on the CPU, with each step's rows shared among the cores.

use grader_host::{Case, Matrix, Result};
use std::thread;

const RATE: f32 = 0.2;

/// Computes the inner cells of row `y`.
fn step_row(now: &[f32], y: usize, row: &mut [f32]) {
    let width = row.len();
    for (x, cell) in row.iter_mut().enumerate().take(width - 1).skip(1) {
        let i = y * width + x;
        *cell = now[i] + RATE * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4.0 * now[i]);
    }
}

fn spread(case: &Case) -> Result<Matrix<f32>> {
    let Matrix { width, height, values: mut now } = case.matrix::<f32>(0)?;
    let mut next = now.clone();
    let rows_each = height.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    for _ in 0..case.integer("steps")? {
        thread::scope(|scope| {
            for (part, rows) in next.chunks_mut(rows_each * width).enumerate() {
                let rows = (part * rows_each..).zip(rows.chunks_mut(width)).filter(|&(y, _)| y > 0 && y < height - 1);
                scope.spawn(|| rows.for_each(|(y, row)| step_row(&now, y, row)));
            }
        });
        (now, next) = (next, now);
    }
    Ok(Matrix { width, height, values: now })
}

fn main() {
    grader_host::run(spread);
}
