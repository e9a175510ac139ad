//! The correct calibration on the CPU, with the rows shared among the cores.

use grader_host::{Case, Matrix, Result};
use std::thread;

fn calibrate(case: &Case) -> Result<Matrix<i32>> {
    let mut frame = case.matrix::<i32>(0)?;
    let (gains, offsets) = (&case.array::<i32>(1)?, case.array::<i32>(2)?);
    let rows_each = frame.height.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for (rows, offsets) in frame.values.chunks_mut(rows_each * frame.width).zip(offsets.chunks(rows_each)) {
            scope.spawn(move || {
                for (row, offset) in rows.chunks_mut(gains.len()).zip(offsets) {
                    row.iter_mut().zip(gains).for_each(|(value, gain)| *value = *value * gain + offset);
                }
            });
        }
    });
    Ok(frame)
}

fn main() {
    grader_host::run(calibrate);
}
