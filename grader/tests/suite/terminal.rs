//! Pictures in the terminal.

use crate::{Suite, add, kernels::with_kernel, pty::Terminal, support::*};
use regex_lite::Regex;

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        three_pictures_fit_the_window,
        a_fine_error_gets_a_zoomed_crop,
        no_color_gets_a_map_in_plain_text,
        a_pipe_gets_neither_colour_nor_pictures,
    );
}

fn shown(lab: &Lab, columns: u16) -> String {
    Terminal::run(lab.command("check tp0"), columns).finish()
}

fn three_pictures_fit_the_window() {
    let lab = Lab::seeded(Device::Cpu, "third").with("COLORTERM", "truecolor");
    let escapes = Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for (columns, panels) in [(200, 3), (80, 3), (40, 3), (30, 1), (8, 0)] {
        let text = shown(&lab, columns);
        let plain = escapes.replace_all(&text, "");
        let rows: Vec<_> = plain.lines().filter(|line| line.contains('▀')).collect();
        assert_eq!(rows.first().map_or(0, |row| row.split_whitespace().count()), panels, "{plain}");
        assert!(rows.iter().all(|row| row.chars().count() <= columns.into()), "{plain}");
        assert_eq!(text.contains("38;2;255;0;255"), panels > 0, "never-written pixels are magenta");
        assert!(!plain.contains("zoom"));
    }
}

fn a_fine_error_gets_a_zoomed_crop() {
    let text = shown(&with_kernel(Device::Cpu, "full-divisor"), 100);
    assert!(text.contains("zoom on x") && text.contains("38;5;") && !text.contains("38;2;"), "{text}");
}

fn no_color_gets_a_map_in_plain_text() {
    let text = shown(&Lab::seeded(Device::Cpu, "third").with("NO_COLOR", "1"), 80);
    assert!(!text.contains('\x1b') && text.contains("........") && text.contains("????????"), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

fn a_pipe_gets_neither_colour_nor_pictures() {
    Lab::seeded(Device::Cpu, "third").grader("check tp0").says("1/3").never_says("\x1b").never_says("▀");
}
