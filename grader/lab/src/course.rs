//! `exercises/course.toml`: the course's own settings.

use crate::toml_file::TomlFile;
use anyhow::{Result, ensure};
use grader_model::{Language, manifest::Credit, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{num::NonZeroU16, path::Path};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Course {
    pub format: u32,
    /// Exercises in teaching order. Those left out follow, by name.
    pub order: Vec<String>,
    /// The language that the grader speaks in this lab, such as `fr`. That of the locale, unless given.
    pub language: Option<Language>,
    /// How many of each stage's hints students get. All, unless given.
    pub hint_limit: Option<usize>,
    /// The language of the hosts that `grader new` drafts. Rust, unless given.
    pub host: Option<HostLanguage>,
    /// How `grader grade` gives points for the stages. For each bug that is gone, unless given.
    pub credit: Option<Credit>,
    /// What late work costs. Nothing, unless given.
    pub late: Option<LateRule>,
    /// What `--slurm` asks for, unless flags say otherwise.
    #[serde(skip_serializing_if = "SlurmSettings::is_empty")]
    pub slurm: SlurmSettings,
}

/// Each percentage is of the exercise's maximum.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LateRule {
    /// What being late costs at all.
    pub percent: f64,
    /// What each day costs that has begun.
    pub percent_per_day: f64,
    /// The most that it can cost.
    pub most_percent: Option<f64>,
    /// Work that is no later than this costs nothing.
    pub grace_minutes: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum HostLanguage {
    /// A host.rs, on cudarc
    #[default]
    Rust,
    /// A host.cu, on the runtime API
    #[value(alias = "c++")]
    Cpp,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "With --slurm, in place of [slurm] in course.toml", about = None, long_about = None)]
pub struct SlurmSettings {
    /// The partition whose nodes have the GPUs
    #[arg(long, global = true, value_name = "NAME")]
    pub partition: Option<String>,
    /// A feature that the node must have
    #[arg(long, global = true, value_name = "FEATURE")]
    pub constraint: Option<String>,
    /// The reservation that holds nodes for the class
    #[arg(long, global = true, value_name = "NAME")]
    pub reservation: Option<String>,
    /// The account that the jobs are charged to
    #[arg(long, global = true, value_name = "NAME")]
    pub account: Option<String>,
    /// The GPU request, such as gpu:1
    #[arg(long, global = true, value_name = "LIST")]
    pub gres: Option<String>,
    /// The GPU request where the site takes this form, such as 1 or a100:1
    #[arg(long, global = true, value_name = "[TYPE:]N")]
    pub gpus: Option<String>,
    /// The quality of service that the jobs ask for
    #[arg(long, global = true, value_name = "NAME")]
    pub qos: Option<String>,
    /// The cores for each job. Slurm gives one unless asked
    #[arg(long, global = true, value_name = "N")]
    #[serde(alias = "cpus", alias = "cores")]
    pub cpus_per_task: Option<NonZeroU16>,
    /// The memory for each job, such as 8G
    #[arg(long, global = true, value_name = "SIZE")]
    #[serde(alias = "memory")]
    pub mem: Option<String>,
    /// Whether to take the whole node
    #[arg(long, global = true, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    pub exclusive: Option<bool>,
    /// Slurm's --time for each job
    #[arg(long, global = true, value_name = "TIME")]
    pub wall_time: Option<String>,
    /// The most tasks in one of `grade`'s arrays
    #[arg(long, global = true, value_name = "N")]
    pub max_array: Option<usize>,
}

impl Course {
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join("exercises/course.toml");
        if !path.exists() {
            return Ok(Self::default());
        }
        let (course, file): (Self, _) = TomlFile::read(&path)?;
        let LateRule { percent, percent_per_day, most_percent, .. } = course.late.unwrap_or_default();
        let is_sound = [percent, percent_per_day].iter().chain(&most_percent).all(|it| (0.0..=100.0).contains(it));
        ensure!(is_sound, file.error(file.find("percent", 0), phrase!("course-bad-percent")));
        Ok(course)
    }
}

impl SlurmSettings {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn or(self, usual: Self) -> Self {
        Self {
            partition: self.partition.or(usual.partition),
            constraint: self.constraint.or(usual.constraint),
            reservation: self.reservation.or(usual.reservation),
            account: self.account.or(usual.account),
            gres: self.gres.or(usual.gres),
            gpus: self.gpus.or(usual.gpus),
            qos: self.qos.or(usual.qos),
            cpus_per_task: self.cpus_per_task.or(usual.cpus_per_task),
            mem: self.mem.or(usual.mem),
            exclusive: self.exclusive.or(usual.exclusive),
            wall_time: self.wall_time.or(usual.wall_time),
            max_array: self.max_array.or(usual.max_array),
        }
    }

    fn named(&self, time: &'static str) -> impl Iterator<Item = (&'static str, String)> {
        let Self { partition, constraint, reservation, account, gres, gpus, qos, mem, wall_time, .. } = self;
        let named = [
            ("partition", partition),
            ("constraint", constraint),
            ("reservation", reservation),
            ("account", account),
            ("gres", gres),
            ("gpus", gpus),
            ("qos", qos),
            ("mem", mem),
            (time, wall_time),
        ];
        let cores = self.cpus_per_task.map(|cores| ("cpus-per-task", cores.to_string()));
        named.into_iter().filter_map(|(name, value)| Some((name, value.clone()?))).chain(cores)
    }

    /// The flags that pass these settings on to another grader.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        self.named("wall-time")
            .map(|(name, value)| format!("--{name}={value}"))
            .chain(self.exclusive.map(|whole| format!("--exclusive={whole}")))
    }

    /// The arguments for srun and sbatch. An empty value takes back what the course says.
    pub fn words(&self) -> Vec<String> {
        let given =
            self.named("time").filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("--{name}={value}"));
        let always =
            ["--nodes=1", "--ntasks=1"].into_iter().chain((self.exclusive == Some(true)).then_some("--exclusive"));
        always.map(String::from).chain(given).collect()
    }
}
