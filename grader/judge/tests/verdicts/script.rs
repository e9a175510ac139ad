//! A small exercise, and back ends that answer from a script.

use grader_judge::Judge;
use grader_model::Expected;
use grader_model::{
    manifest::Stage,
    protocol::{Action, Buffer, HostError, Problem, Reason, Summary, Thread, Touch},
    *,
};
use std::sync::Arc;

/// The cases' indices. The first three are checked, and `SHORT` is too small for any pattern.
pub const SHORT: usize = 0;
pub const RAGGED: usize = 1;
pub const EVEN: usize = 2;
pub const LARGE: usize = 3;
pub const HUGE: usize = 4;

pub fn array(values: impl Iterator<Item = f64> + Clone) -> Data {
    Data::from_values(Shape { element: Element::I32, width: values.clone().count(), height: 1, channels: 1 }, values)
}

/// Each output is three times its input. Each stage is given by its rule, as a manifest has it.
pub fn exercise(rules: &[&str]) -> Exercise {
    let case = |(name, size): (&str, usize)| {
        let input = (0..size).map(move |index| 1.0 + (1000.0 * data::random(size as u64, index)).floor());
        Case {
            name: name.into(),
            inputs: vec![array(input.clone())],
            expected: vec![Expected::values("", array(input.map(|value| 3.0 * value)), Default::default())],
            checked: size < 1000,
            ..Case::default()
        }
    };
    let stage = |rule: &&str| toml::from_str::<Stage>(&format!("id = 's'\nhints = []\nwhen = {{ {rule} }}")).unwrap();
    Exercise {
        cases: [("short", 5), ("ragged", 300), ("even", 512), ("large", 1001), ("huge", 2048)].map(case).into(),
        stages: rules.iter().map(stage).collect(),
        ..Exercise::of_one_case(Goal::Check { every_case: false }, Case::default(), 10.0)
    }
}

pub fn place(line: u32) -> Option<Place> {
    Some(Place { file: KERNEL.into(), line })
}

pub fn returning(output: Data) -> Run {
    let summary = Some(Summary { launches: 1, ..Summary::default() });
    Run { output: Some(Arc::new(output)), summary, seconds: 0.1, ..Run::default() }
}

pub fn right(exercise: &Exercise, turn: Turn) -> Run {
    returning(Data::clone(&exercise.cases[turn.case].expected[0].data))
}

/// Only the first `count` values are written.
pub fn partly_written(exercise: &Exercise, turn: Turn, count: usize) -> Run {
    let mut output = Data::clone(&exercise.cases[turn.case].expected[0].data);
    output.bytes.iter_mut().skip(4 * count).for_each(|byte| *byte = turn.poison);
    returning(output)
}

pub fn stopped(stop: Stop) -> Run {
    Run { stop: Some(stop), ..Run::default() }
}

pub fn out_of_time() -> Run {
    stopped(Stop::Student(Failure::Limit(Limit::CaseTime { seconds: 10.0 })))
}

pub fn lacking(feature: Feature) -> Run {
    stopped(Stop::Unsupported(feature.into()))
}

pub fn fault(problem: Problem, line: u32) -> Fault {
    let thread = Some(Thread { block: [0; 3], thread: [7, 0, 0], grid_dim: [1; 3], block_dim: [32, 1, 1] });
    let (kernels, related, figures) = Default::default();
    Fault {
        problem,
        launch: Some(0),
        thread,
        place: place(line),
        other: None,
        variable: None,
        kernels,
        related,
        figures,
        is_in_library: false,
    }
}

pub fn touch() -> Touch {
    Touch {
        action: Action::Write,
        buffer: Buffer::Allocation { parameter: None },
        offset: 20,
        size: 4,
        buffer_size: 20,
        start: 0,
    }
}

pub fn driver_error(name: &str, line: u32) -> Run {
    let error = HostError { driver: Some(name.into()), panicked: false, message: "no".into(), file: HOST.into(), line };
    Run { summary: Some(Summary::default()), ..stopped(Stop::Student(Failure::Host(error))) }
}

pub fn refusal() -> Fault {
    let (error, reason) = ("CUDA_ERROR_INVALID_VALUE".into(), Reason::EmptyGrid { grid: [0, 1, 1] });
    Fault { thread: None, ..fault(Problem::Refused { error, reason }, 20) }
}

/// The launch has no blocks. Only the checkers' device says so.
pub fn refused_launch(role: Role) -> Run {
    let faults = if role == Role::Checkers { vec![refusal()] } else { Vec::new() };
    Run { faults, ..driver_error("CUDA_ERROR_INVALID_VALUE", 20) }
}

pub struct Machine {
    pub build: Build,
    /// What memcheck reports. The other tools are silent.
    pub sanitizer: Vec<Located>,
    pub unset_local: Option<UnsetLocal>,
}

pub struct Judged {
    pub result: Result<Verdict, Unjudged>,
    pub batches: Vec<Batch>,
}

impl Machine {
    fn with(target: Target) -> Self {
        let (compilers, refusals, notes) = Default::default();
        let build = Build {
            uses_second_axis: false,
            target,
            compilers,
            has_debug_info: true,
            refusals,
            unsupported: None,
            remarks: Vec::new(),
            notes,
        };
        Self { build, sanitizer: Vec::new(), unset_local: None }
    }

    pub fn cpu() -> Self {
        Self::with(Target::cpu("cpu"))
    }

    pub fn gpu() -> Self {
        Self::with(Target::gpu("gpu"))
    }

    fn answer(&self, request: &Request, script: &impl Fn(&Batch, Turn) -> Run) -> Observation {
        match request {
            Request::Build => Observation::Built(self.build.clone()),
            Request::UnsetLocal => Observation::UnsetLocal(self.unset_local.clone()),
            Request::Run(batch) if batch.role == Role::Sanitizer => Observation::Sanitized(vec![
                ToolReport { tool: Tool::Memcheck, findings: self.sanitizer.clone(), skip: None },
                ToolReport { tool: Tool::Racecheck, findings: Vec::new(), skip: None },
            ]),
            Request::Run(batch) => {
                let mut runs: Vec<Option<Run>> = Vec::new();
                for &turn in &batch.turns {
                    let is_alive = runs.last().is_none_or(|last| last.as_ref().is_some_and(|run| run.stop.is_none()));
                    runs.push(is_alive.then(|| script(batch, turn)));
                }
                Observation::Ran(BatchResults { runs, printed: String::new() })
            }
        }
    }

    pub fn judge(&self, exercise: &Exercise, script: impl Fn(&Batch, Turn) -> Run) -> Judged {
        let (judge, mut evidence, mut batches) = (Judge::new(exercise), Evidence::default(), Vec::new());
        while let Some(requests) = judge.next(&evidence) {
            assert!(matches!(judge.verdict(&evidence), Err(Unjudged::IncompleteEvidence)));
            for request in requests {
                assert!(evidence.answer(&request).is_none(), "asked twice: {request:?}");
                batches.extend(if let Request::Run(batch) = &request { Some(batch.clone()) } else { None });
                let observation = self.answer(&request, &script);
                evidence.records.push((request, observation));
            }
        }
        Judged { result: judge.verdict(&evidence), batches }
    }
}

impl Judged {
    #[track_caller]
    pub fn verdict(&self) -> &Verdict {
        self.result.as_ref().unwrap()
    }

    #[track_caller]
    pub fn kinds(&self) -> Vec<Kind> {
        self.verdict().findings.iter().map(Located::kind).collect()
    }

    #[track_caller]
    pub fn passed(&self) -> Vec<Option<bool>> {
        self.verdict().cases.iter().map(|case| case.passed).collect()
    }

    pub fn used(&self, role: Role) -> bool {
        self.batches.iter().any(|batch| batch.role == role)
    }
}
