//! `bench`, `devices` and `bandwidth`. These check what the figures are made of, and never how fast anything is.

use crate::{Suite, add, add_on_both, support::*};
use serde_json::Value;

const CAVEAT: &str = "say nothing of any GPU";

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; devices_lists_the_limits, bandwidth_covers_each_direction, bench_times_right_code_even_if_slow);
    add!(suite, [];
        bench_refuses_wrong_code,
        bench_catches_code_that_is_wrong_only_when_large,
        bench_does_without_benches_and_without_a_reference,
    );
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn assert_close(a: f64, b: f64) {
    assert!(a > 0.0 && (a / b - 1.0).abs() < 1e-9, "{a} {b}");
}

/// The plot's text, which must be well-formed, and the sheet's rows.
fn saved(lab: &Lab, document: &Value) -> (String, Vec<csv::StringRecord>) {
    let [plot, sheet] = ["plot", "csv"].map(|key| lab.read(document["saved"][key].as_str().unwrap()));
    let mut reader = quick_xml::Reader::from_str(&plot);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    assert_eq!(plot.contains(CAVEAT), lab.device == Device::Cpu);
    assert_eq!(document["notes"].to_string().contains(CAVEAT), lab.device == Device::Cpu);
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes()).into_records();
    (plot, rows.map(Result::unwrap).collect())
}

fn devices_lists_the_limits(device: Device) {
    // No lab, and no compiler.
    let lab = Lab::empty(device).with("CXX", "no-such-compiler");
    let words = if device == Device::Cpu { "devices --device cpu" } else { "devices" };
    let first = &lab.grader(&format!("{words} --json")).exits(0).json()["devices"][0];
    assert_eq!((&first["block_limits"], &first["warp_size"]), (&serde_json::json!([1024, 1024, 64]), &32.into()));
    assert_eq!(first["shared_per_block"], 48 << 10);
    for made_up in ["cores", "clock_mhz", "peak_gb_per_s"] {
        assert_eq!(first[made_up].is_null(), device == Device::Cpu);
    }
    let ran = lab.grader(words).exits(0).says(first["name"].as_str().unwrap()).says("2,147,483,647 × 65,535 × 65,535");
    assert_eq!(ran.stdout.contains(CAVEAT), device == Device::Cpu);
    let hidden = Lab::empty(Device::Cpu).with("CUDA_VISIBLE_DEVICES", "");
    assert_eq!(hidden.grader("devices --device gpu --json").exits(2).json()["verdict"], "error");
}

fn bandwidth_covers_each_direction(device: Device) {
    let lab = Lab::empty(device);
    let words = if device == Device::Cpu { "bandwidth --device cpu" } else { "bandwidth" };
    let document = lab.grader(&format!("{words} --memory pinned --json --out figures")).exits(0).json();
    let rates = document["rates"].as_array().unwrap();
    for (direction, memory, moved) in [
        ("host-to-device", "pinned".into(), 1.0),
        ("device-to-host", "pinned".into(), 1.0),
        ("device-to-device", Value::Null, 2.0),
    ] {
        let own: Vec<_> = rates.iter().filter(|rate| rate["direction"] == direction).collect();
        assert!(own.len() * 3 == rates.len() && own.len() >= 8 && own.iter().all(|rate| rate["memory"] == memory));
        own.iter().for_each(|rate| {
            assert_close(number(&rate["gb_per_s"]), moved * number(&rate["bytes"]) / number(&rate["ms"]) / 1e6)
        });
    }
    let (plot, sheet) = saved(&lab, &document);
    assert!(plot.contains("host to device, pinned") && plot.contains("1 MiB") && sheet.len() == 1 + rates.len());
    lab.grader(words).exits(0).says("pageable").says("pinned").says(".grader/measured/bandwidth.svg");
}

fn bench_times_right_code_even_if_slow(device: Device) {
    let lab = Lab::course(device);
    lab.grader("seed transpose --only coalescing").exits(0);
    lab.edit("exercises/transpose/exercise.toml", "width = 7680, height = 4320", "width = 640, height = 480");
    lab.edit("exercises/transpose/exercise.toml", "right, and then fast", "<right> & fast");
    // This fails unless the timed build is optimised.
    let unoptimised = "defined(__CUDACC_DEBUG__) || defined(__SANITIZE_THREAD__)";
    lab.edit(
        "exercises/transpose/kernel.cu",
        "__syncthreads();",
        &format!("\n#if {unoptimised}\nif (width == 640) return;\n#endif\n__syncthreads();"),
    );
    lab.edit("exercises/transpose/exercise.toml", "gpu_only = true", "");
    let document = lab.grader("bench transpose --json").exits(0).json();
    assert!(document["notes"].to_string().contains("does not pass yet"));
    let rows = document["rows"].as_array().unwrap();
    for (row, pixels) in rows.iter().zip([451.0 * 300.0, 640.0 * 480.0]) {
        let [cpu, kernel, with_copies] = ["cpu_ms", "kernel_ms", "with_copies_ms"].map(|key| number(&row[key]));
        assert!(with_copies > kernel && row["launches"] == 1 && number(&row["runs"]) >= 3.0, "{row}");
        assert_close(number(&row["speed_up"]), cpu / kernel);
        assert_close(number(&row["speed_up_with_copies"]), cpu / with_copies);
        assert_close(number(&row["gb_per_s"]), 1.3333 * 6.0 * pixels / kernel / 1e6);
        assert_close(number(&row["share_of_copy_rate"]), number(&row["gb_per_s"]) / number(&document["copy_gb_per_s"]));
    }
    let (plot, sheet) = saved(&lab, &document);
    assert!(plot.contains("&lt;right&gt; &amp; fast") && plot.contains("kernel alone"));
    assert_eq!((rows.len(), &sheet[0][4], &sheet[2][1]), (2, "kernel_ms", "8k"));
    assert_close(sheet[2][4].parse().unwrap(), number(&rows[1]["kernel_ms"]));
}

fn bench_refuses_wrong_code() {
    let lab = Lab::seeded(Device::Cpu, "third");
    lab.grader("bench tp0").exits(1).says("1/3").says("Only right code is timed").never_says("speed-up");
    assert_eq!(lab.grader("bench tp0 --json").report().stage(), Some("third"));
    assert!(!lab.path(".grader/measured").exists());
    let lab = Lab::solved(Device::Cpu).with("NVCC_APPEND_FLAGS", "-G");
    lab.grader("bench tp0").cannot_judge("has -G", "take it out");
}

fn bench_catches_code_that_is_wrong_only_when_large() {
    let lab = Lab::course(Device::Cpu);
    lab.grader("seed invert --only none").exits(0);
    lab.edit("exercises/invert/kernel.cu", "255 - in[i]", "255 - in[i % 1000000]");
    lab.grader("check invert").exits(0);
    lab.grader("bench invert --json").report().is("mismatch").says("output for 4k is wrong");
}

fn bench_does_without_benches_and_without_a_reference() {
    let lab = Lab::starter(Device::Cpu);
    lab.grader("new mine --template array").exits(0);
    lab.grader("bench mine --solution")
        .exits(0)
        .says("no reference to run on the CPU, and so no speed-up")
        .says(CAVEAT)
        .never_says("×");
}
