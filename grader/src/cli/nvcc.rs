//! `grader nvcc`: what an exercise's Makefile runs where there is no CUDA toolkit.

use super::{Passed, Place, say};
use crate::{
    build::{Cxx, Options, cpu, support::Support},
    files,
    lab::{KERNEL, Sources},
};
use anyhow::{bail, ensure};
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
            crate::build::options::TABLE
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
    match cpu::kernel(&cache, &support, &Sources::read(&std::env::current_dir()?)?, &options, cpu::Flavour::Checked)? {
        Ok(built) => files::write(
            Path::new(options.values("--output-file").last().unwrap_or("kernel.cubin")),
            files::read(&built)?,
        )
        .map(|()| true),
        Err(refusal) => {
            if let Some(feature) = refusal.unsupported {
                bail!("the CPU device does not support {feature}; build this with a CUDA toolkit");
            }
            eprintln!("{}", if refusal.log.is_empty() { &refusal.message } else { refusal.log.trim_end() });
            Ok(false)
        }
    }
}
