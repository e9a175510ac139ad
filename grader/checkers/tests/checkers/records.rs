//! The observers that record and do not judge: a launch's footprint, and the writer of a followed byte.

use crate::executor::*;
use grader_checkers::Options;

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

#[test]
fn the_last_write_to_the_followed_byte_of_each_global_buffer_is_recorded() {
    let events = [
        write(0, GLOBAL + 4),
        atomic(1, OTHER + 4),
        block(2),
        write(2, GLOBAL + 6).size(1),
        write(3, GLOBAL + 7).size(1),
        read(4, GLOBAL + 4),
        write(5, SHARED + 4),
    ];
    for setup in [CHECKED, UNCHECKED] {
        let following = Setup { options: Options { followed_byte: Some(6), ..setup.options }, ..setup };
        let writes = run(following, &events).outcome.last_writes;
        let found: Vec<_> = writes.iter().map(|write| (write.address, write.block, write.by.trace[0])).collect();
        assert_eq!(found, [(GLOBAL + 6, 2, 4), (OTHER + 6, 0, 2)]);
    }
}
