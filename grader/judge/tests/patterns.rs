//! Each distortion of a random blurred picture is given its own pattern, and no other claims it.

use grader_judge::patterns::{self, WrongOutput};
use grader_model::{Data, Kind, Located, Output, POISONS, Tolerance, data::random};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

#[derive(Clone, Copy, Debug)]
struct Scene {
    width: i64,
    height: i64,
    radius: i64,
    seed: u64,
}

/// A value's column, row and channel.
type At = (i64, i64, i64);

impl Scene {
    /// Waves under noise, so that neighbours are alike but not equal, as in a photograph.
    fn input(self, (x, y, channel): At) -> i64 {
        let phase = 6.0 * random(self.seed + 1, channel as usize);
        let wave = (x as f64 / 9.0 + phase).sin() * (y as f64 / 7.0 + phase).cos();
        (125.0 + 50.0 * wave + 140.0 * (random(self.seed, self.index((x, y, channel)) as usize) - 0.5)) as i64
    }

    fn index(self, (x, y, channel): At) -> i64 {
        (y * self.width + x) * 3 + channel
    }

    fn place(self, index: i64) -> At {
        (index / 3 % self.width, index / 3 / self.width, index % 3)
    }

    /// The sum and the number of the neighbours within `reach` that are inside and that `keep` allows.
    fn window(self, (x, y, channel): At, reach: (i64, i64), keep: impl Fn(i64) -> bool) -> (i64, i64) {
        let columns = (x - reach.0).max(0)..=(x + reach.0).min(self.width - 1);
        let rows = (y - reach.1).max(0)..=(y + reach.1).min(self.height - 1);
        let places = rows.flat_map(|y| columns.clone().map(move |x| (x, y, channel))).filter(|at| keep(at.0));
        places.fold((0, 0), |(sum, count), at| (sum + self.input(at), count + 1))
    }

    fn square(self, at: At) -> (i64, i64) {
        self.window(at, (self.radius, self.radius), |_| true)
    }

    fn right(self, (x, y, channel): At) -> i64 {
        mean(self.square((x.clamp(0, self.width - 1), y.clamp(0, self.height - 1), channel)))
    }

    fn picture(self, value: impl Fn(At) -> i64) -> Data {
        let bytes = (0..self.width * self.height * 3).map(|index| value(self.place(index)) as u8);
        Data::rgb(self.width as usize, self.height as usize, bytes.collect())
    }

    /// `value` gives what each of two runs writes, or nothing where it writes nothing.
    #[track_caller]
    fn shows(self, kind: Kind, words: &str, value: impl Fn(At, usize) -> Option<i64>) {
        let (input, expected) = (self.picture(|at| self.input(at)), self.picture(|at| self.right(at)));
        let [first, second] = [0, 1].map(|run| self.picture(|at| value(at, run).unwrap_or(POISONS[run].into())));
        let (mut output, tolerance) = (Output::of_one_run(first, false), Tolerance::default());
        output.compare_with(second.into(), &expected, tolerance);
        let wrong = WrongOutput { input: Some(&input), expected: &expected, output: &output, tolerance };
        let found = Located::from(patterns::explain(&wrong).swap_remove(0));
        let message = grader_report::say(&found);
        assert!(found.kind() == kind && message.contains(words), "{}: {message}", found.kind());
        let others: Vec<_> = patterns::claims(&wrong).into_iter().filter(|&claim| claim != kind).collect();
        assert_eq!(others, []);
    }

    #[track_caller]
    fn always_shows(self, kind: Kind, words: &str, value: impl Fn(At) -> i64) {
        self.shows(kind, words, |at, _| Some(value(at)));
    }
}

fn mean((sum, count): (i64, i64)) -> i64 {
    sum / count
}

fn scenes() -> impl Strategy<Value = Scene> {
    (48..100i64, 40..80i64, 1..=3i64, 0..1u64 << 32).prop_map(|(width, height, radius, seed)| Scene {
        width,
        height,
        radius,
        seed,
    })
}

fn signed(number: i64) -> String {
    number.to_string().replace('-', "−")
}

/// `make verify` tries more scenes than `make test` does.
fn cases() -> u32 {
    if std::env::var_os("GRADER_TEST_EXHAUSTIVE").is_some() { 12 } else { 4 }
}

proptest! {
    #![proptest_config(Config { cases: cases(), rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn nothing_written(s in scenes()) {
        s.shows(Kind::NotWritten, "nothing was written", |_, _| None);
    }

    #[test]
    fn the_input_again(s in scenes()) {
        s.always_shows(Kind::Unchanged, "same as the input", |at| s.input(at));
    }

    #[test]
    fn the_first_rows(s in scenes(), rows in 2..30i64) {
        let words = format!("rows 0–{} of {}", rows - 1, s.height);
        s.shows(Kind::PartialCoverage, &words, |at, _| (at.1 < rows).then(|| s.right(at)));
    }

    #[test]
    fn every_nth_pixel(s in scenes(), step in 2..4i64) {
        let words = if step == 2 { "every second pixel" } else { "every third pixel" };
        s.shows(Kind::PartialCoverage, words, |at, _| (s.index(at) / 3 % step == 0).then(|| s.right(at)));
    }

    #[test]
    fn two_channels_swapped(s in scenes(), kept in 0..3i64) {
        let words = ["green and blue are swapped", "red and blue are swapped", "red and green are swapped"][kept as usize];
        s.always_shows(Kind::Channel, words, |(x, y, c)| s.right((x, y, if c == kept { c } else { 3 - kept - c })));
    }

    #[test]
    fn a_channel_missing(s in scenes(), lost in 0..3i64) {
        s.shows(Kind::Channel, "never written", |at, _| (at.2 != lost).then(|| s.right(at)));
    }

    #[test]
    fn dark_edges(s in scenes()) {
        let words = format!("{} pixel{} wide on all four edges, darker", s.radius, if s.radius == 1 { "" } else { "s" });
        s.always_shows(Kind::Border, &words, |at| s.square(at).0 / (2 * s.radius + 1).pow(2));
    }

    #[test]
    fn tiles_without_a_halo(s in scenes(), tile in prop::sample::select(&[8i64, 16][..])) {
        let value = |at: At| mean(s.window(at, (s.radius, s.radius), |x| x / tile == at.0 / tile));
        s.always_shows(Kind::Seams, &format!("every {tile}th column"), value);
    }

    #[test]
    fn two_wide_sides_are_no_seams(s in scenes()) {
        // At some widths, both sides truly lie on the seams of large tiles.
        let s = Scene { width: 64, ..s };
        let is_at_a_side = |x: i64| x.min(s.width - 1 - x) < s.width / 4 - 2;
        let (input, expected) = (s.picture(|at| s.input(at)), s.picture(|at| s.right(at)));
        let actual = s.picture(|at| if is_at_a_side(at.0) { 255 - s.input(at) } else { s.right(at) });
        let (output, tolerance) = (&Output::of_one_run(actual, false), Tolerance::default());
        let wrong = WrongOutput { input: Some(&input), expected: &expected, output, tolerance };
        prop_assert!(!patterns::claims(&wrong).contains(&Kind::Seams));
    }

    #[test]
    fn displaced(s in scenes(), dx in -4..=4i64, dy in -4..=4i64) {
        prop_assume!((dx, dy) != (0, 0));
        let words = format!("moved by ({}, {})", signed(dx), signed(dy));
        s.always_shows(Kind::Shift, &words, |(x, y, c)| s.right((x - dx, y - dy, c)));
    }

    #[test]
    fn mirrored(s in scenes(), how in 1..4usize) {
        let turn = |bit: usize, at: i64, len: i64| if how & bit == 0 { at } else { len - 1 - at };
        let words = ["left to right", "upside down", "180°"][how - 1];
        s.always_shows(Kind::Flip, words, |(x, y, c)| s.right((turn(1, x, s.width), turn(2, y, s.height), c)));
    }

    #[test]
    fn transposed(s in scenes()) {
        let value = |at: At| s.right((s.index(at) / 3 / s.height, s.index(at) / 3 % s.height, at.2));
        s.always_shows(Kind::Stride, "transposed", value);
    }

    #[test]
    fn sheared(s in scenes(), less in 1..4i64) {
        let value = |(x, y, c): At| s.right(s.place((y * (s.width - less) + x) * 3 + c));
        s.always_shows(Kind::Stride, &format!("rows of {} pixels in place of {}", s.width - less, s.width), value);
    }

    #[test]
    fn another_radius(s in scenes(), radius in 1..=4i64) {
        prop_assume!(radius != s.radius);
        let words = format!("too {}: each value comes from {1}×{1}", if radius > s.radius { "much" } else { "little" }, 2 * radius + 1);
        s.always_shows(Kind::Window, &words, |at| mean(s.window(at, (radius, radius), |_| true)));
    }

    #[test]
    fn one_direction(s in scenes(), rows: bool) {
        let (reach, words) = if rows { ((s.radius, 0), "along rows only") } else { ((0, s.radius), "along columns only") };
        s.always_shows(Kind::Window, words, |at| mean(s.window(at, reach, |_| true)));
    }

    #[test]
    fn rounded_to_nearest(s in scenes()) {
        s.always_shows(Kind::Rounding, "too high by 1", |at| (s.square(at).0 + s.square(at).1 / 2) / s.square(at).1);
    }

    #[test]
    fn scaled(s in scenes(), percent in prop_oneof![25..95i64, 106..115i64]) {
        let words = if percent < 100 { "too dark" } else { "too bright" };
        s.always_shows(Kind::Brightness, words, |at| (s.square(at).0 * percent / 100 / s.square(at).1).min(255));
    }

    #[test]
    fn summed_in_a_byte(s in scenes()) {
        let words = format!("a sum of {} were kept in 8 bits", (2 * s.radius + 1).pow(2));
        s.always_shows(Kind::Overflow, &words, |at| s.square(at).0 % 256 / s.square(at).1);
    }

    #[test]
    fn different_each_time(s in scenes(), share in 0.01..0.9f64) {
        let value = |at: At, run: usize| {
            let chance = |salt: u64| random(s.seed + 2 * run as u64 + salt, s.index(at) as usize);
            Some(if chance(2) < share { (200.0 * chance(3)) as i64 } else { s.right(at) })
        };
        s.shows(Kind::Unstable, "differs between two runs", value);
    }

    #[test]
    fn noise_has_no_pattern(s in scenes(), share in 0.01..1f64) {
        let chance = |at: At, salt: u64| random(s.seed + salt, s.index(at) as usize);
        s.always_shows(Kind::Mismatch, "the first", |at| if chance(at, 2) < share { (256.0 * chance(at, 3)) as i64 } else { s.right(at) });
    }
}
