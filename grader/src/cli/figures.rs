//! The CSV file and the plot that a measuring command leaves.

use super::{Place, say, say_notes};
use anyhow::Result;
use grader_lab::Lab;
use grader_model::Note;
use grader_report::{DeviceReport, text, words};
use grader_sys::files;
use serde::Serialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Files {
    csv: PathBuf,
    plot: PathBuf,
}

impl Files {
    /// The CSV file has the device's name, and then these fields of each row. A table among them gives a column for each key.
    pub fn write(
        out: Option<&Path>,
        place: &Place,
        name: &str,
        device: &DeviceReport,
        (rows, fields): (&[impl Serialize], &str),
        plot: String,
    ) -> Result<Self> {
        let usual = || place.lab.clone().or_else(Lab::nearest).unwrap_or_default().join(".grader/measured");
        let [csv, svg] =
            ["csv", "svg"].map(|extension| out.map_or_else(usual, Path::to_owned).join(format!("{name}.{extension}")));
        let mut sheet = csv::Writer::from_writer(Vec::new());
        for (index, row) in rows.iter().enumerate() {
            let mut cells = vec![("device".to_owned(), Value::from(device.name.as_str()))];
            let mut row = serde_json::to_value(row)?;
            for (key, value) in fields.split_whitespace().map(|key| (key.to_owned(), row[key].take())) {
                cells.extend(if let Value::Object(inner) = value {
                    inner.into_iter().collect()
                } else {
                    vec![(key, value)]
                });
            }
            if index == 0 {
                sheet.write_record(cells.iter().map(|(key, _)| key))?;
            }
            let text = |value: &Value| {
                if value.is_number() { value.to_string() } else { value.as_str().unwrap_or_default().into() }
            };
            sheet.write_record(cells.iter().map(|(_, value)| text(value)))?;
        }
        files::write(&csv, sheet.into_inner()?)?;
        files::write(&svg, plot)?;
        Ok(Self { csv, plot: svg })
    }

    pub fn say(&self, notes: &[String]) {
        say(text!("figures-csv", path = files::shown(&self.csv)));
        say(text!("figures-plot", path = files::shown(&self.plot)));
        say_notes(notes);
    }
}

/// The warning on a plot whose figures are not a GPU's.
pub fn caveat(has_real_speed: bool) -> Option<String> {
    (!has_real_speed).then(|| words::sentence(&grader_report::say(&Note::EmulatedFigures)))
}
