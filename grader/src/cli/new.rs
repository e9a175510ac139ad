//! `grader new`.

use super::{Passed, Place, say};
use crate::author;
use grader_backend::host;
use grader_report::{text, words};
use grader_sys::files;
use std::path::PathBuf;

/// Make a complete exercise, from a template or from a solved and a broken kernel
#[derive(clap::Args)]
pub struct Args {
    /// Letters, digits, `-` and `_`
    name: String,
    /// What it computes on
    #[arg(long, value_enum, default_value_t, conflicts_with = "solved")]
    template: Template,
    /// A right kernel. The host and the cases are drafted from its parameters
    #[arg(long, value_name = "FILE", requires = "broken")]
    solved: Option<PathBuf>,
    /// The same with bugs. Each difference becomes a stage
    #[arg(long, value_name = "FILE", requires = "solved")]
    broken: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Template {
    #[default]
    Image,
    Array,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let [solved, broken] = match (args.solved.zip(args.broken), args.template) {
        (Some((solved, broken)), _) => [files::read_text(&solved)?, files::read_text(&broken)?],
        (_, Template::Image) => {
            [include_str!("../../templates/new/image.cu"), include_str!("../../templates/new/image-broken.cu")]
                .map(String::from)
        }
        (_, Template::Array) => {
            [include_str!("../../templates/new/array.cu"), include_str!("../../templates/new/array-broken.cu")]
                .map(String::from)
        }
    };
    let (lab, name) = (place.lab()?, &args.name);
    let created = author::create(&lab, &place.machine(&lab)?, name, &solved, &broken)?;
    author::schema::write(&lab)?;
    host::write_project(&lab.root, &lab.names()?)?;
    say(text!("new-wrote", stages = created.stages.len(), name));
    created.stages.iter().for_each(|(id, shows)| say(format_args!("  {id}  {}", words::printable(shows))));
    created.remarks.iter().for_each(|remark| say(words::sentence(&words::printable(remark))));
    say(text!("new-next", name));
    Ok(created.works)
}
