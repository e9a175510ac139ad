//! What `cuda/libraries/` needs: a way to refuse a call, and the arithmetic under cuBLAS and cuFFT.

use super::{SUCCESS, api};
use crate::{calls, frame::Frame, state::device, trace};
use grader_protocol::{History, Problem, Reason, trace::HostCall};
use rustfft::{FftDirection, FftPlannerScalar, num_complex::Complex64};
use std::ffi::{CStr, c_char};

api! {
    fn graderRefuse(frame: Frame, error: *const c_char, rule: *const c_char, name: *const c_char, given: i64, limit: i64) {
        // SAFETY: the library passes three literals.
        let [error, rule, name] = [error, rule, name].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
        trace::call(HostCall::Refused(error.to_string()), None);
        let reason = Reason::Library { rule: rule.into(), name: name.into(), given, limit };
        device().report(Problem::Refused { error: error.into(), reason }, calls::program_trace(frame), History::default());
        SUCCESS
    }
    fn graderIsNonBlocking(stream: usize) { device().timeline.is_non_blocking(stream).into() }
    fn graderMultiply(m: usize, k: usize, n: usize, a: *const f64, b: *const f64, c: *mut f64) {
        // SAFETY: the library passes matrices of m×k, k×n and m×n, each stored column by column.
        unsafe { matrixmultiply::dgemm(m, k, n, 1.0, a, 1, m as isize, b, 1, k as isize, 1.0, c, 1, m as isize) };
        SUCCESS
    }
    fn graderTransform(values: *mut Complex64, length: usize, rows: usize, is_inverse: bool) {
        let direction = if is_inverse { FftDirection::Inverse } else { FftDirection::Forward };
        // SAFETY: the library passes this many values, and at least one.
        let values = unsafe { std::slice::from_raw_parts_mut(values, length * rows) };
        FftPlannerScalar::new().plan_fft(length, direction).process(values);
        SUCCESS
    }
}
