//! The correct product on the CPU, with its rows shared among the cores.

use grader_host::{Case, Matrix, Result};
use std::thread;

/// A row of the product is a sum of B's rows, weighted by a row of A. In this order, memory is read straight through.
fn multiply_row(a_row: &[f32], b: &Matrix<f32>, c_row: &mut [f32]) {
    for (&weight, b_row) in a_row.iter().zip(b.values.chunks_exact(b.width)) {
        for (sum, &value) in c_row.iter_mut().zip(b_row) {
            *sum += weight * value;
        }
    }
}

fn multiply(case: &Case) -> Result<Matrix<f32>> {
    let (a, b) = (&case.matrix::<f32>(0)?, &case.matrix::<f32>(1)?);
    assert_eq!(a.width, b.height, "A must have as many columns as B has rows");
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let rows_each = a.height.div_ceil(cores);
    let mut values = vec![0.0; a.height * b.width];
    thread::scope(|scope| {
        for (a_rows, c_rows) in a.values.chunks(rows_each * a.width).zip(values.chunks_mut(rows_each * b.width)) {
            scope.spawn(move || {
                for (a_row, c_row) in a_rows.chunks_exact(a.width).zip(c_rows.chunks_exact_mut(b.width)) {
                    multiply_row(a_row, b, c_row);
                }
            });
        }
    });
    Ok(Matrix { width: b.width, height: a.height, values })
}

fn main() {
    grader_host::run(multiply);
}
