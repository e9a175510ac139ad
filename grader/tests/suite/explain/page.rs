//! The page of `grader explain`, used with the mouse and the keyboard in a real Chromium.

use crate::{
    Suite, add,
    browser::{Browser, CHROMIUM},
    support::*,
};
use serde_json::{Value, json};

pub fn tests(suite: &mut Suite) {
    add!(suite, [CHROMIUM];
        a_click_on_a_pixel_shows_its_writer_and_its_inputs, colours_show_blocks_and_gaps_and_a_thread_can_be_picked,
        shared_memory_is_stepped_from_barrier_to_barrier, a_warp_is_laid_over_banks_and_sectors_with_the_counts_of_a_check,
        the_timeline_has_a_column_for_each_stream_and_text_stays_text, a_large_output_gets_a_stated_window_and_a_report_links_to_it,
    );
}

fn open(lab: &Lab, words: &str) -> Browser {
    lab.grader(&format!("explain {words} --html page.html")).exits(0).says("page.html");
    let mut browser = Browser::open(lab, "page.html");
    browser.await_that("document.body.dataset.ready");
    browser.value("addEventListener('error', (event) => window.failure = event.message)");
    browser
}

fn text(browser: &mut Browser, selector: &str) -> String {
    assert_eq!(browser.value("window.failure"), Value::Null);
    browser.texts(selector).join("|")
}

/// Where the middle of a cell of this grid is in its canvas.
fn middle(grid: &str, x: usize, y: usize) -> String {
    format!("[{x}, {y}].map((at, axis) => (at + 0.5 - {grid}.corner()[axis]) * {grid}.view.scale)")
}

fn click_cell(browser: &mut Browser, grid: &str, x: usize, y: usize) {
    let [across, down]: [f64; 2] = serde_json::from_value(browser.value(&middle(grid, x, y))).unwrap();
    let area = browser.value(&format!("{grid}.canvas.getBoundingClientRect().toJSON()"));
    browser.click_at(area["left"].as_f64().unwrap() + 1.0 + across, area["top"].as_f64().unwrap() + 1.0 + down);
}

/// The colour that is really drawn there.
fn colour(browser: &mut Browser, grid: &str, x: usize, y: usize) -> Value {
    browser.value(&format!("[...{grid}.canvas.getContext('2d').getImageData(...{}, 1, 1).data]", middle(grid, x, y)))
}

const YOURS: &str = "views.values.grids[0]";

fn a_click_on_a_pixel_shows_its_writer_and_its_inputs() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit("exercises/tp0/kernel.cu", "nx <= x + radius", "nx < x + radius");
    let mut browser = open(&lab, "tp0");
    assert!(text(&mut browser, "#inputs figcaption").starts_with("in: 6 read, 3 missed"));
    click_cell(&mut browser, YOURS, 40, 20);
    let told = text(&mut browser, "#value");
    // Pixel 20 × 83 + 40 is 6 × 256 + 164.
    assert!(told.starts_with("(40, 20) is ") && told.contains("thread 164 of block 6"), "{told}");
    assert!(text(&mut browser, "#inputs figcaption").starts_with("in: 20 read, 5 missed"));
    assert!(text(&mut browser, "#source .first").contains("out[offset + c] ="));
    assert!(text(&mut browser, "#source [data-mark=reads]").contains("in[neighbour + c]"));
    assert_eq!(text(&mut browser, "#command"), "grader debug tp0 --case landscape --block 6 --thread 164");

    browser.press(&["ArrowRight", "ArrowDown", "+", "+", "+", "+", "+"]);
    assert!(text(&mut browser, "#value").starts_with("(41, 21) is "));
    assert!(browser.value("views.values.grids[2].view.scale").as_f64().unwrap() >= 40.0);
    click_cell(&mut browser, "views.values.grids[2]", 42, 21);
    let story = super::story(&lab, "tp0 --at 42,21");
    browser.click(&format!("#channels button:nth-child({})", story["channel"].as_u64().unwrap() + 1));
    let [value, expected] = ["value", "expected"].map(|key| story[key].as_f64().unwrap());
    assert!(text(&mut browser, "#value").starts_with(&format!("(42, 21) is {value}. It should be {expected}.")));

    let ground = "getComputedStyle(document.body).backgroundColor";
    let light = browser.value(ground);
    browser.call(
        "Emulation.setEmulatedMedia",
        json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] }),
    );
    assert_ne!(browser.value(ground), light);
    browser.call(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false }),
    );
    assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true);
}

fn colours_show_blocks_and_gaps_and_a_thread_can_be_picked() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let mut browser = open(&lab, "tp0");
    assert!(text(&mut browser, "#source .first").contains("return;"));
    // Row 1 is in the first block, and row 4 in the second. Pixels 20 and 40 are in two warps of one block.
    browser.value("$('#colouring').focus()");
    for (same, other) in [((70, 1), (20, 4)), ((25, 0), (40, 0))] {
        browser.press(&["ArrowDown"]);
        let first = colour(&mut browser, YOURS, 20, 0);
        assert_eq!(colour(&mut browser, YOURS, same.0, same.1), first);
        assert_ne!(colour(&mut browser, YOURS, other.0, other.1), first);
    }
    browser.press(&["End"]);
    assert!(text(&mut browser, "#colour-key").contains("one writer"));
    assert_eq!(browser.value("[views.values.fill(0), views.values.fill(4000)]"), json!(["earlier", "none"]));

    browser.click("#value button:last-of-type");
    assert_eq!(
        text(&mut browser, "#thread-summary").trim(),
        format!(
            "Thread 187 of block 5. It touches no memory. Its last test is on line {}.",
            lab.line_of("exercises/tp0/kernel.cu", "return;")
        )
    );
    // The 4,608 threads are drawn in rows of 128.
    click_cell(&mut browser, "views.thread.map.grid", 1, 0);
    assert!(text(&mut browser, "#thread-summary").starts_with("Thread 1 of block 0."));
    let rows = text(&mut browser, "#accesses td");
    assert!(rows.contains("reads in|36|0–11, 249–260, 498–509|") && rows.ends_with("writes out|3|3–5"), "{rows}");
    assert_eq!(browser.value("document.querySelectorAll('#touched canvas').length"), 2);
    browser.value("$('#tab-thread').focus()");
    browser.press(&["ArrowRight"]);
    assert_eq!(text(&mut browser, "#phase"), "This block uses no shared memory.");
}

fn shared_memory_is_stepped_from_barrier_to_barrier() {
    let lab = Lab::empty(Device::Cpu);
    let program = "__global__ void k(int* out) {
            __shared__ int tile[2][32];
            tile[0][threadIdx.x] = 1;
            __syncthreads();
            if (threadIdx.x < 8) tile[0][threadIdx.x + 1] += tile[0][threadIdx.x];
            __syncthreads();
            out[threadIdx.x] = tile[threadIdx.x / 30][threadIdx.x];
        }
        int main() { int* out; cudaMalloc(&out, 128); k<<<1, 32>>>(out); cudaFree(out); }";
    lab.write("a.cu", program);
    let mut browser = open(&lab, "a.cu");
    let counts = |written, read, early, races| {
        format!("Cells written: {written}. Read: {read}. Read before they are written: {early}. In a race: {races}.")
    };
    assert_eq!(
        text(&mut browser, "#phase"),
        "Block 0, phase 2 of 3: from the barrier on line 4 to the barrier on line 6."
    );
    assert_eq!(text(&mut browser, "#phase-counts"), counts(8, 9, 0, 7));
    browser.click("#earlier-phase");
    assert_eq!(text(&mut browser, "#phase-counts"), counts(32, 0, 0, 0));
    browser.click("#later-phase");
    browser.click("#later-phase");
    assert_eq!(text(&mut browser, "#phase-counts"), counts(0, 32, 2, 0));
    click_cell(&mut browser, "[...views.shared.grids.values()][0]", 31, 1);
    assert_eq!(text(&mut browser, "#cell code, #cell li"), "tile[1][31]|thread 31 of block 0 reads it on line 7");
    browser.click("#cell button");
    assert_eq!(text(&mut browser, "#command"), "grader debug a.cu --block 0 --thread 31");
}

fn a_warp_is_laid_over_banks_and_sectors_with_the_counts_of_a_check() {
    let lab = Lab::course(Device::Cpu);
    lab.grader("seed transpose --only banks").exits(0);
    let mut browser = open(&lab, "transpose");
    assert!(text(&mut browser, "#request").contains("Bank conflicts: 31."));
    assert_eq!(browser.texts("#lanes .bank:first-child .used"), Vec::from_iter((0..32).map(|lane| lane.to_string())));
    browser.click("#later-visit");
    assert_eq!(text(&mut browser, "#visit"), "Visit 2 of 4");
    assert_eq!(browser.texts("#lanes .bank:nth-child(9) .used").len(), 32);
    browser.value("$('#warp-lines').focus()");
    browser.press(&["Home"]);
    assert!(text(&mut browser, "#request").contains("Sectors of 32 bytes: 4."));
    assert_eq!((browser.texts("#lanes .sector").len(), browser.texts("#lanes .used").len()), (4, 32));

    let report = lab.grader("check transpose --json").report().0;
    let case = report["counts"].as_array().unwrap().iter().find(|it| it["case"] == "whole-tiles").unwrap();
    let line = case["lines"].as_array().unwrap().iter().find(|it| it["operation"] == "shared-load").unwrap();
    let each = line["conflicts"].as_f64().unwrap() / line["requests"].as_f64().unwrap();
    assert!(
        text(&mut browser, "#totals td")
            .contains(&format!("line {}: reads tile|{}||{each:.2}", line["line"], line["requests"]))
    );
}

fn the_timeline_has_a_column_for_each_stream_and_text_stays_text() {
    let lab = Lab::empty(Device::Cpu);
    let program =
        "__global__ void k(int* x) { x[threadIdx.x] = 1; } // </script><img src=x onerror=\"window.failure='run'\">
        int main() {
            int *x, h[4];
            cudaStream_t stream;
            cudaMalloc(&x, 16), cudaStreamCreate(&stream);
            k<<<1, 4, 0, stream>>>(x);
            cudaStreamSynchronize(stream);
            cudaMemcpy(h, x, 16, cudaMemcpyDeviceToHost);
            cudaFree(x);
        }";
    lab.write("<b>.cu", program);
    let mut browser = open(&lab, "<b>.cu");
    browser.click("#tab-timeline");
    assert_eq!(text(&mut browser, "#streams th"), "|Host|Default stream|Stream 1");
    let columns = [2, 3, 4].map(|column| text(&mut browser, &format!("#calls td:nth-child({column}) button")));
    assert_eq!(
        columns,
        ["allocate x, 16 bytes|free x", "download 16 bytes from x", "k<<<1, 4>>>(x)|the host waits for this stream"]
    );
    browser.click("#calls .copy button");
    assert!(text(&mut browser, "#source .first").contains("cudaMemcpy"));
    assert!(
        text(&mut browser, "#source li").contains("</script><img")
            && text(&mut browser, "#story").contains("(<b>.cu:1)")
    );
    assert_eq!(text(&mut browser, "#command"), "grader debug '<b>.cu' --block 0 --thread 0");
}

fn a_large_output_gets_a_stated_window_and_a_report_links_to_it() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit("exercises/tp0/kernel.cu", "count++;", "count += 1 + (y > 280);");
    lab.grader("check tp0 --html report.html").exits(1);
    assert!(lab.path("report-explain.html").metadata().unwrap().len() <= 5_000_000);
    let mut browser = Browser::open(&lab, "report.html");
    browser.click("#explanation");
    browser.await_that("document.body?.dataset.ready");
    assert!(text(&mut browser, "#window").starts_with("The output has 451×300 values, so only x 0 to "));
    click_cell(&mut browser, YOURS, 10, 290);
    assert!(text(&mut browser, "#value").contains(&format!(
        "thread {} of block {}",
        (290 * 451 + 10) % 256,
        (290 * 451 + 10) / 256
    )));
    assert!(text(&mut browser, "#inputs figcaption").starts_with("in: 25 read"));
}
