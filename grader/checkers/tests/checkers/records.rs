//! The observers that record and do not judge: writes that the host can see, and the writer of a followed byte.

use crate::executor::*;
use grader_checkers::Options;

#[test]
fn writes_to_pinned_memory_are_recorded_as_one_interval() {
    let events = [write(0, PINNED + 40), atomic(1, PINNED + 8), read(2, PINNED + 100), write(0, GLOBAL)];
    let expected = PINNED + 8..PINNED + 44;
    assert_eq!(run(CHECKED, &events).outcome.host_visible_writes, [expected]);
    assert_eq!(run(CHECKED, &events[2..]).outcome.host_visible_writes, []);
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
