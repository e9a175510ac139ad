//! With every shortcut off, random lists of events give the same findings, records and memory.

use crate::executor::*;
use grader_checkers::{Mode, Options};
use grader_protocol::Problem;
use std::collections::BTreeMap;

const SEEDS: u64 = 6000;

/// SplitMix64, so that a seed gives the same list on every machine.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// How one kernel uses one buffer. A few habits for each kernel make accesses collide more than free choice would.
#[derive(Clone, Copy)]
struct Habit {
    buffer: usize,
    modes: &'static [Mode],
    sizes: &'static [usize],
    /// How many values at the start of the buffer are used.
    values: usize,
}

impl Habit {
    fn new(random: &mut Random) -> Self {
        use Mode::*;
        let modes: [&[Mode]; 7] = [
            &[Read],
            &[Read],
            &[Read, Read, Read, Read, Write],
            &[Read, Write],
            &[Read, Read, Atomic, ConditionalAtomic, CompareAndSwap],
            &[VolatileRead, VolatileWrite, Atomic],
            &[Read, Write, VolatileRead, VolatileWrite, Atomic, ConditionalAtomic],
        ];
        let sizes: [&[usize]; 5] = [&[4], &[4], &[16, 16, 8, 4], &[1, 2, 3, 4], &[32, 12, 4]];
        // The values in the large buffer lie on both sides of a page's end.
        let buffer =
            random.pick(&[GLOBAL, GLOBAL, OTHER, FRESH, INPUT, PINNED, VARIABLE, SHARED, ARGUMENTS, LARGE + 4080]);
        Self { buffer, modes: random.pick(&modes), sizes: random.pick(&sizes), values: random.pick(&[1, 2, 8]) }
    }

    fn access(self, random: &mut Random, thread: usize) -> Event {
        let size = random.pick(self.sizes);
        let offset = match random.below(400) {
            0 => LEN - 1,
            1 => LEN,
            2 => 1,
            _ => size * random.below(self.values),
        };
        let kind = match random.pick(self.modes) {
            Mode::Write if random.below(6) == 0 => Kind::CopyFrom(random.pick(&[INPUT, PINNED])),
            mode => Kind::Access(mode),
        };
        event(kind, thread, self.buffer + offset).size(size).value(random.below(2) as u8)
    }
}

fn random_events(random: &mut Random) -> Vec<Event> {
    let habits: Vec<_> = (0..1 + random.below(4)).map(|_| Habit::new(random)).collect();
    let (mut events, mut last_block) = (Vec::new(), 0);
    // Most races are ruled out by a barrier after nearly every turn, and those that are left are then the only finding.
    let is_careful = random.below(2) == 0;
    if is_careful {
        events.extend([write(0, SHARED).size(256), barrier()]);
    }
    for _ in 0..1 + random.below(16) {
        let thread = random.pick(&[0, 1, 2, 32, 33]);
        for _ in 0..1 + random.below(6) {
            let habit = random.below(habits.len());
            let line = 1 + 3 * habit + random.below(3);
            events.push(habits[habit].access(random, thread).line(line as u64));
        }
        match random.below(100) {
            50..98 if is_careful => events.push(barrier()),
            0..20 => events.push(barrier()),
            20..30 => events.push(meet(random.below(2), 1 + random.below(7) as u32)),
            30..38 => events.push(fence(thread)),
            38..48 if last_block < 2 => {
                last_block += 1;
                events.push(block(last_block));
            }
            48 => events.push(barrier_at(&[1, 2])),
            49 => events.push(trap(thread, Problem::DivisionByZero)),
            _ => {}
        }
    }
    events
}

#[test]
fn no_shortcut_changes_the_outcome_of_a_random_launch() {
    let mut seen = BTreeMap::<String, u64>::new();
    for seed in 0..SEEDS {
        let mut random = Random(seed);
        let events = random_events(&mut random);
        let (checked, counts_traffic) = (random.below(8) > 0, random.below(8) == 0);
        let [quick, plain] = [true, false].map(|shortcuts| {
            run(Setup { checked, options: Options { shortcuts, counts_traffic, ..Options::PLAIN } }, &events)
        });
        assert_eq!(format!("{:?}", quick.outcome), format!("{:?}", plain.outcome), "seed {seed}: {events:?}");
        assert!(quick.bytes == plain.bytes && quick.written == plain.written, "seed {seed}: {events:?}");
        assert_eq!((plain.skipped, plain.attempts), (0, 1), "seed {seed} took a shortcut");

        let findings = quick.findings();
        let first_kind = findings.first().and_then(|finding| finding.split(' ').next()).unwrap_or("silence");
        let features = [
            (first_kind, true),
            ("window", quick.skipped > 0),
            ("rollback", quick.attempts > 1),
            ("screen", quick.was_screened),
        ];
        for (feature, is_present) in features {
            *seen.entry(feature.into()).or_default() += u64::from(is_present);
        }
    }
    // The comparison proves something only while the lists reach each checker and each shortcut.
    for feature in [
        "silence",
        "Race",
        "Uninitialized",
        "InputModified",
        "OutOfBounds",
        "Misaligned",
        "window",
        "rollback",
        "screen",
    ] {
        assert!(seen.get(feature).is_some_and(|&count| count >= SEEDS / 100), "too few with {feature}: {seen:?}");
    }
}
