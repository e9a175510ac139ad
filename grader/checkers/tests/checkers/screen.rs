//! What the screen lets pass, what it leaves to the checkers, and what follows when shadow memory is short.

use crate::executor::*;
use grader_checkers::Options;

#[test]
fn the_usual_ways_to_share_memory_pass() {
    for events in [
        vec![write(0, SHARED), barrier(), read(1, SHARED), read(2, SHARED), barrier(), write(3, SHARED)],
        vec![write(0, SHARED), barrier(), atomic(1, SHARED), atomic(2, SHARED), barrier(), read(3, SHARED)],
        vec![write(0, FRESH), barrier(), read(1, FRESH), read(2, FRESH), barrier(), write(3, FRESH)],
        vec![atomic(0, GLOBAL), atomic(1, GLOBAL), block(1), atomic(0, GLOBAL)],
        vec![read(0, PINNED), block(1), read(0, PINNED), write(0, PINNED + 4)],
        vec![write(0, GLOBAL), write(1, GLOBAL + 4).size(1), write(2, GLOBAL + 5).size(1)],
        vec![write(0, LARGE + 4090).size(12), read(0, LARGE + 4096)],
    ] {
        assert!(run(CHECKED, &events).was_screened, "{events:?}");
    }
}

#[test]
fn harmless_sharing_that_needs_more_than_barriers_is_left_to_the_checkers() {
    for events in [
        vec![write(0, SHARED), meet(0, 0b11), read(1, SHARED)],
        vec![write(0, GLOBAL).value(1), block(1), write(0, GLOBAL).value(1)],
    ] {
        let ran = run(CHECKED, &events);
        assert!(!ran.was_screened && ran.findings().is_empty(), "{events:?}");
    }
}

#[test]
fn no_race_is_missed_for_want_of_shadow_memory() {
    let racing = |offset| [write(0, LARGE + offset), read(1, LARGE + offset)];
    let events: Vec<_> = [0, 3000, 9000].into_iter().flat_map(racing).chain([atomic(0, GLOBAL).value(5)]).collect();
    let ran = run(Setup { options: Options { shadow_bytes: 1, ..Options::PLAIN }, ..CHECKED }, &events);
    assert_eq!(ran.findings(), ["Race at 2 with 1", "Race at 4 with 3", "Race at 6 with 5"]);
    assert_eq!((ran.attempts, ran.outcome.gaps.len(), ran.byte(GLOBAL)), (4, 0, 5));
}
