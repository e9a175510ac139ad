//! Identical work, and work that is alike after renaming.

use super::*;
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; copies_are_flagged_and_minimal_fixes_are_not);
}

/// A right kernel in which the window is clipped beforehand.
pub fn in_own_words(solved: &Work) -> Work {
    let head = solved.0["kernel.cu"].split("    int sum[").next().unwrap();
    let rest = "    const int top = max(y - radius, 0), bottom = min(y + radius, height - 1);
    const int left = max(x - radius, 0), right = min(x + radius, width - 1);
    for (int channel = CHANNELS; channel-- > 0;) {
        unsigned total = 0;
        for (int row = top; row <= bottom; ++row)
            for (int column = left; column <= right; ++column) total += in[CHANNELS * (column + width * row) + channel];
        out[offset + channel] = total / ((bottom - top + 1) * (right - left + 1));
    }
}
";
    solved.with_file("kernel.cu", &format!("{head}{rest}"))
}

fn copies_are_flagged_and_minimal_fixes_are_not() {
    let lab = small_lab(Device::Cpu);
    let solved = Work::solved(&lab);
    let own = in_own_words(&solved);
    let remarked = solved.with("kernel.cu", "constexpr", "// Took me ages, finally works.\nconstexpr");
    let usual =
        solved.with("kernel.cu", "height * CHANNELS", "height * 3").with("host.rs", ".div_ceil(THREADS)", " / 256 + 1");
    for (student, work) in [
        ("author", &own),
        ("disguised", &disguise::reformatted(&disguise::renamed(&own))),
        ("twin-a", &remarked),
        ("twin-b", &remarked),
        ("minimal-a", &solved),
        ("minimal-b", &solved),
        ("usual-a", &usual),
        ("usual-b", &usual),
    ] {
        work.hand_in(&lab, student);
    }
    let graded = Graded::class(&lab);
    graded.flags("author", "like that of disguised").flags("disguised", "like that of author");
    graded.flags("twin-a", "identical to that of twin-b").gives("twin-a", "pass 6").gives("disguised", "pass 6");
    ["minimal-a", "minimal-b", "usual-a", "usual-b"].iter().for_each(|student| _ = graded.leaves_unflagged(student));
    assert!(!lab.read(&graded.file_of("twin-a", "html")).contains("twin-b"));
}
