//! The HTML report, in a real browser.

use crate::{
    Suite, add,
    browser::{CHROMIUM, OFFLINE},
    support::*,
};
use serde_json::Value;

pub fn tests(suite: &mut Suite) {
    add!(suite, [CHROMIUM]; the_slider_and_the_zoom_work, text_from_a_student_stays_text);
}

fn in_the_report(lab: &Lab, body: &str) -> Value {
    lab.grader("check tp0 --html report.html").exits(1).says("report.html");
    in_browser(lab, "report.html", body)
}

/// What a function's body returns, as JSON, once the page has loaded.
pub fn in_browser(lab: &Lab, page: &str, body: &str) -> Value {
    // The page must be safe without its policy too, which would also stop this test's own script.
    let page = lab.read(page).replace("Content-Security-Policy", "");
    assert!(!page.contains("http:") && !page.contains("https:"), "the page works offline");
    let script = format!(
        "<script>const $ = (what) => document.querySelector(what);
        addEventListener('load', () => setTimeout(() => {{
            const result = (() => {{ {body} }})();
            document.body.textContent = `RESULT${{new TextEncoder().encode(JSON.stringify(result))}}RESULT`;
        }}, 500));</script>"
    );
    lab.write("test.html", page + &script);
    let mut chromium = lab.program("chromium");
    chromium.args(Need::Root.is_met().then_some("--no-sandbox"));
    chromium.args(OFFLINE.split_whitespace()).args(["--virtual-time-budget=5000", "--dump-dom"]);
    let ran =
        Ran::of(chromium.arg(format!("--user-data-dir={}", lab.path("profile").display())).arg(lab.path("test.html")));
    let encoded = ran.stdout.split("RESULT").nth(1).unwrap_or_else(|| panic!("{}", ran.stderr));
    serde_json::from_slice(&encoded.split(',').map(|byte| byte.parse().unwrap()).collect::<Vec<u8>>()).unwrap()
}

fn the_slider_and_the_zoom_work() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let seen = in_the_report(
        &lab,
        "const [first, box] = [$('td.chosen').textContent, $('.stack').getBoundingClientRect()];
        const place = { clientX: box.left + 10.5 * box.width / 451, clientY: box.top + 20.5 * box.height / 300 };
        $('.stack').dispatchEvent(new PointerEvent('click', place));
        const [cell, rows] = [$('td.chosen'), $('.zoom table').rows];
        const at = [rows[0].cells[cell.cellIndex], cell.parentNode.cells[0]].map((head) => +head.textContent.slice(2));
        $('input').value = 25;
        $('input').dispatchEvent(new Event('input'));
        return { first, at, clicked: cell.textContent, clip: getComputedStyle($('.yours')).clipPath,
            cleared: document.querySelectorAll('.stages .pass').length, hint: $('.hint').textContent };",
    );
    let expected = image::open(lab.path("output_examples/tp0/cat-1.png")).unwrap().into_rgb8();
    let pixel = |x, y| expected.get_pixel(x, y).0.map(|value| value.to_string()).join(",");
    let [x, y] = [0, 1].map(|axis| seen["at"][axis].as_u64().unwrap() as u32);
    assert!(x.abs_diff(10) <= 1 && y.abs_diff(20) <= 1, "{seen}");
    assert_eq!(seen["first"], format!("unwritten\n{}", pixel(0, 100)));
    assert_eq!(seen["clicked"], pixel(x, y));
    assert!(seen["clip"].as_str().unwrap().contains("75%") && seen["cleared"] == 3, "{seen}");
    assert!(seen["hint"].as_str().unwrap().contains("three bytes"));
}

fn text_from_a_student_stays_text() {
    let lab = Lab::solved(Device::Cpu);
    let markup = "</pre></script><img id=planted src=x onerror='document.title=1'>`<i id=planted>`";
    lab.edit(
        KERNEL,
        "int count = 0;",
        &format!("int count = 0; if (!pixel) printf(\"{markup}\"); assert(!\"{markup}\");"),
    );
    let seen = in_the_report(
        &lab,
        "return { planted: $('#planted') !== null, printed: $('#printed').textContent, line: $('.finding pre').textContent };",
    );
    assert_eq!(seen["planted"], false);
    assert!(["printed", "line"].iter().all(|part| seen[part].as_str().unwrap().contains(markup)), "{seen}");
}
