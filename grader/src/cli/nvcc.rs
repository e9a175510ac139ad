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
        say(format_args!(
            "grader stands in for nvcc 13.0. Its options, long and short, with what follows each (* any value, # a number):\n\n{}",
            options::TABLE
        ));
        return Ok(true);
    }
    if let Some(missing) = options.inputs.iter().find(|input| !Path::new(input).exists()) {
        return refuse(&format!("'{missing}': No such file or directory"));
    }
    ensure!(
        options.inputs.iter().any(|input| input.trim_start_matches("./") == KERNEL),
        "without a CUDA toolkit, make can build only {KERNEL}; use `grader exec` for other files"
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
            bail!("the CPU device does not support {feature}; build this with a CUDA toolkit")
        }
        Err(Refusal { message, log, .. }) => {
            eprintln!("{}", if log.is_empty() { &message } else { log.trim_end() });
            Ok(false)
        }
    }
}
