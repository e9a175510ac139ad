//! `grader nvcc`: what an exercise's Makefile runs where there is no CUDA toolkit.

use super::{Passed, Place, say};
use anyhow::{bail, ensure};
use grader_backend::{
    Cxx, Options,
    build::{Support, cpu},
    options,
};
use grader_lab::read_sources;
use grader_model::{KERNEL, Refusal, Unsupported};
use grader_report::text;
use grader_sys::files;
use std::path::Path;

/// Refuse the options that nvcc refuses, and compile kernel.cu for the CPU device
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let refuse = |message: &str| {
        eprintln!("nvcc fatal   : {message}");
        Ok(false)
    };
    let options = match Options::parse(&args.words, true) {
        Ok(options) => options,
        Err(message) => return refuse(&message),
    };
    if options.has("--help") || options.has("--version") {
        say(format_args!("{}\n\n{}", text!("nvcc-help"), options::TABLE));
        return Ok(true);
    }
    if let Some(missing) = options.inputs.iter().find(|input| !Path::new(input).exists()) {
        return refuse(&format!("'{missing}': No such file or directory"));
    }
    ensure!(
        options.inputs.iter().any(|input| input.trim_start_matches("./") == KERNEL),
        text!("nvcc-only-the-kernel", kernel = KERNEL)
    );
    let cache = place.cache()?;
    let support = Support::build(&cache, Cxx::find()?)?;
    let sources = read_sources(&std::env::current_dir()?)?;
    match cpu::kernel(&cache, &support, &sources, &options, cpu::Flavour::Checked)? {
        Ok(built) => {
            let output = options.values("--output-file").last().unwrap_or("kernel.cubin");
            files::write(Path::new(output), files::read(&built)?)?;
            Ok(true)
        }
        Err(Refusal { unsupported: Some(feature), .. }) => {
            let feature = grader_report::say(&Unsupported::from(feature));
            bail!(text!("nvcc-unsupported", feature))
        }
        Err(Refusal { message, log, .. }) => {
            eprintln!("{}", if log.is_empty() { &message } else { log.trim_end() });
            Ok(false)
        }
    }
}
