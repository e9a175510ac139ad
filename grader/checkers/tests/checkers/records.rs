//! A launch's footprint, which records and does not judge.

use crate::executor::*;

#[test]
fn a_footprint_has_exactly_the_bytes_that_were_used() {
    let writes =
        [write(0, PINNED + 60).value(1), write(0, PINNED + 64), write(0, PINNED + 60), write(0, GLOBAL + 1).size(1)];
    let others = [atomic(1, PINNED + 8), read(2, PINNED + 100), read(2, OTHER), read(2, OTHER + 8), read(2, INPUT)];
    let outcome = run(CHECKED, &[&writes[..], &others].concat()).outcome;
    assert_eq!(outcome.footprint.writes, [GLOBAL + 1..GLOBAL + 2, PINNED + 60..PINNED + 68]);
    assert_eq!(outcome.footprint.reads, [OTHER..OTHER + 4, OTHER + 8..OTHER + 12, PINNED + 100..PINNED + 104]);
    assert_eq!(outcome.footprint.atomics, Vec::from_iter(Some(PINNED + 8..PINNED + 12)));
    assert_eq!(outcome.old_bytes.get(PINNED + 60..PINNED + 68), [0; 8]);
}
