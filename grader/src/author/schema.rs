//! JSON schemas of the lab's TOML files, for editors.

use anyhow::Result;
use grader_lab::{Course, Lab, bugs::BugsFile};
use grader_model::manifest::Manifest;
use grader_sys::files;
use schemars::generate::SchemaSettings;

/// Writes them where the files that `grader new` makes look for them.
pub fn write(lab: &Lab) -> Result<()> {
    let mut generator = SchemaSettings::draft07().into_generator();
    let schemas = [
        ("exercise", generator.clone().root_schema_for::<Manifest>()),
        ("bugs", generator.clone().root_schema_for::<BugsFile>()),
        ("course", generator.root_schema_for::<Course>()),
    ];
    schemas.iter().try_for_each(|(name, schema)| {
        files::write(&lab.private().join(format!("schema/{name}.json")), serde_json::to_string_pretty(schema)? + "\n")
    })
}
