//! Writes `docs/gallery.md` and its pictures from real checks: `cargo run --example gallery`.

use anyhow::{Context, Result};
use grader::{cache_of, check};
use grader_backend::{Device, Machine};
use grader_lab::Lab;
use grader_model::KERNEL;
use grader_report::{FilesToSave, files_to_save, words};
use grader_sys::files;
use image::{RgbImage, codecs::jpeg::JpegEncoder, imageops};
use std::path::Path;

const KERNELS: [&str; 14] = [
    "kernels/result-kept-local",
    "kernels/centre-tap-only",
    "kernels/third-of-pixels",
    "kernels/red-blue-swapped",
    "kernels/full-divisor",
    "kernels/tile-without-halo",
    "kernels/window-off-centre",
    "kernels/upside-down",
    "kernels/column-major-store",
    "kernels/horizontal-only",
    "kernels/rounds-to-nearest",
    "kernels/count-starts-at-one",
    "kernels/byte-accumulator",
    "mistakes/blur/remainder-for-quotient",
];

fn main() -> Result<()> {
    let lab = Lab::open(Path::new(env!("CARGO_MANIFEST_DIR")).parent())?;
    let (machine, exercise) = (Machine::find(cache_of(&lab)?, Device::Cpu)?, lab.exercise("tp0")?);
    let mut page = String::from(
        "# Gallery\n\nEach picture is a faulty blur's output beside its difference from the right one: red to yellow is wrong,\n\
        and magenta was never written. `cargo run --example gallery` writes this page from real checks.\n\
        `unstable` and `low-total` have no one picture; see [patterns](patterns.md).\n",
    );
    for name in KERNELS {
        let (mut sources, path) = (exercise.solution()?, format!("grader/tests/{name}.cu"));
        let entry = format!("void {}(", exercise.manifest.kernels[0].name);
        sources.set(KERNEL, files::read_text(&lab.root.join(&path))?.replace("void filter(", &entry));
        let report = check::check(&machine, &exercise, &sources)?;
        let FilesToSave { output, difference } = files_to_save(report.shown_case().context("no output")?.1);
        let (width, height) = (output.shape.width as u32, output.shape.height as u32);
        let mut pair = RgbImage::from_pixel(2 * width + 8, height, [255; 3].into());
        for (picture, x) in [(output, 0), (difference.context("no picture")?, width + 8)] {
            imageops::replace(
                &mut pair,
                &RgbImage::from_raw(width, height, picture.bytes).context("not RGB")?,
                x.into(),
                0,
            );
        }
        let (finding, mut jpeg) = (&report.findings[0], Vec::new());
        pair.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 80))?;
        let (kind, symptom) = (finding.kind, words::sentence(&finding.message));
        files::write(&lab.root.join(format!("docs/gallery/{kind}.jpg")), jpeg)?;
        let cause = finding.advice.as_deref().unwrap_or_default();
        page += &format!(
            "\n## `{kind}`\n\n**{symptom}**\n\n![{kind}](gallery/{kind}.jpg)\n\n{cause} ([The kernel](../{path}).)\n"
        );
    }
    files::write(&lab.root.join("docs/gallery.md"), page)
}
