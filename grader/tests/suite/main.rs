//! Tests of the built `grader`, as its users run it.
//!
//! A test whose tool is missing is skipped. With `GRADER_REQUIRE` set to `tools` it fails, unless
//! what is missing is the GPU; with `gpu` it fails for that too.

mod arrays;
mod authoring;
mod bad_input;
mod browser;
mod budgets;
mod class;
mod commands;
mod course;
mod debugger;
mod differential;
mod doctor;
mod editors;
mod evidence;
mod exec;
mod explain;
mod handouts;
mod hints;
mod kernels;
mod languages;
mod large;
mod libraries;
mod machine_faults;
mod manifests;
mod measuring;
mod mistakes;
mod own_labs;
mod own_mistakes;
mod packages;
mod page;
mod probes;
mod programs;
mod pty;
mod released;
mod several_devices;
mod shortcuts;
mod signatures;
mod stages;
mod student;
mod support;
mod terminal;
mod toolkit;
mod watch;

use libtest_mimic::{Arguments, Trial};
use support::Need;

pub fn is_exhaustive() -> bool {
    std::env::var_os("GRADER_TEST_EXHAUSTIVE").is_some()
}

#[derive(Default)]
pub struct Suite(Vec<Trial>);

impl Suite {
    pub fn add(&mut self, name: impl Into<String>, needs: &[Need], test: impl FnOnce() + Send + 'static) {
        let missing = needs.iter().copied().find(|need| !need.is_met());
        let required = std::env::var("GRADER_REQUIRE").unwrap_or_default();
        let skipped = missing.is_some_and(|need| required != "gpu" && (required != "tools" || need == Need::Gpu));
        let trial = Trial::test(name, move || match missing {
            Some(need) => Err(format!("{need:?} is missing").into()),
            None => {
                test();
                Ok(())
            }
        });
        self.0.push(trial.with_ignored_flag(skipped));
    }

    /// Adds one of many tests of the same behaviour. Unless `is_sample`, only `make verify` has it.
    pub fn add_one_of_many(
        &mut self,
        is_sample: bool,
        name: String,
        needs: &[Need],
        test: impl FnOnce() + Send + 'static,
    ) {
        if is_sample || is_exhaustive() {
            self.add(name, needs, test);
        }
    }
}

/// Adds functions under their own names.
#[macro_export]
macro_rules! add {
    ($suite:expr, $needs:expr; $($test:ident),+ $(,)?) => {
        $($suite.add(format!("{}::{}", module_path!().trim_start_matches("suite::"), stringify!($test)), &$needs, $test);)+
    };
}

/// Like `add!`, for tests that try many mixes or wait long. Only `make verify` has them.
#[macro_export]
macro_rules! add_exhaustive {
    ($suite:expr, $needs:expr; $($test:ident),+ $(,)?) => {
        if $crate::is_exhaustive() {
            $crate::add!($suite, $needs; $($test),+);
        }
    };
}

/// Adds functions that take a device, once as `cpu::…` and once as `gpu::…`.
#[macro_export]
macro_rules! add_on_both {
    ($suite:expr; $($test:ident),+ $(,)?) => { $crate::add_on_both!($suite, $crate::support::Device::needs; $($test),+) };
    ($suite:expr, $needs:expr; $($test:ident),+ $(,)?) => {
        for device in $crate::support::Device::BOTH {
            $($suite.add(format!("{}::{}", device.name(), stringify!($test)), $needs(device), move || $test(device));)+
        }
    };
}

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    for add in [
        editors::tests,
        packages::tests,
        languages::tests,
        class::tests,
        mistakes::tests,
        authoring::tests,
        own_labs::tests,
        hints::tests,
        own_mistakes::tests,
        signatures::tests,
        handouts::tests,
        manifests::tests,
        stages::tests,
        several_devices::tests,
        shortcuts::tests,
        differential::tests,
        large::tests,
        course::tests,
        budgets::tests,
        measuring::tests,
        commands::tests,
        bad_input::tests,
        machine_faults::tests,
        kernels::tests,
        arrays::tests,
        evidence::tests,
        exec::tests,
        explain::tests,
        debugger::tests,
        doctor::tests,
        student::tests,
        watch::tests,
        terminal::tests,
        page::tests,
        probes::tests,
        libraries::tests,
        programs::tests,
        toolkit::tests,
        released::tests,
    ] {
        add(&mut suite);
    }
    libtest_mimic::run(&Arguments::from_args(), suite.0).exit_code()
}
