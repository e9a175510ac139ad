//! Least squares.

use super::view::{FEWEST, mean};

pub struct Fit {
    pub weights: Vec<f64>,
    pub offset: f64,
    /// The root of the mean squared error, allowing for the number of weights.
    pub residual: f64,
    /// The standard error of the last weight, which stands for the others.
    pub uncertainty: f64,
}

/// Nearly all of a fit's time is spent here, and in the tests' build an iterator would cost a call for each value.
fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    let (values, mut index) = (&values[..sums.len()], 0);
    while index < sums.len() {
        sums[index] += factor * values[index];
        index += 1;
    }
}

/// The best `target ≈ weights · row + offset`. Nothing when there are too few rows to judge it by.
pub fn fit(mut rows: Vec<(Vec<f64>, f64)>) -> Option<Fit> {
    let len = rows.first()?.0.len();
    if rows.len() < FEWEST.max(2 * len) {
        return None;
    }
    let centres: Vec<_> = (0..len).map(|column| mean(rows.iter().map(|row| row.0[column]))).collect();
    let centre = mean(rows.iter().map(|row| row.1));
    // The normal equations, with the right-hand side as the last column. Only the upper triangle is used.
    let mut system = vec![vec![0.0; len + 1]; len];
    for (row, target) in &mut rows {
        row.iter_mut().zip(&centres).for_each(|(value, centre)| *value -= centre);
        row.push(*target - centre);
        for (index, equation) in system.iter_mut().enumerate() {
            add_scaled(&mut equation[index..], row[index], &row[index..]);
        }
    }
    for pivot in 0..len {
        let (done, rest) = system.split_at_mut(pivot + 1);
        let equation = &mut done[pivot];
        // A trace of ridge keeps equal columns, as in a grey picture, solvable.
        equation[pivot] += 1e-9 * equation[pivot].abs() + 1e-12;
        for (index, later) in (pivot + 1..).zip(rest) {
            add_scaled(&mut later[index..], -equation[index] / equation[pivot], &equation[index..]);
        }
    }
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut weights = vec![0.0; len];
    for (index, equation) in system.iter().enumerate().rev() {
        weights[index] = (equation[len] - dot(&equation[index + 1..len], &weights[index + 1..])) / equation[index];
    }
    let squares: f64 = rows.iter().map(|(row, _)| (row[len] - dot(&weights, row)).powi(2)).sum();
    let residual = (squares / (rows.len() - len - 1) as f64).sqrt();
    let uncertainty = residual / system.last()?[len - 1].abs().sqrt();
    residual.is_finite().then(|| Fit { offset: centre - dot(&weights, &centres), weights, residual, uncertainty })
}
