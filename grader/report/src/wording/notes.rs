//! Words for what is no finding: notes, unsupported features, and faults of the machine.
//!
//! Each variant has the message that is named after it. Only fields that need work of their own appear here.

use super::{Worded, say};
use crate::{catalogue::Message, text};
use grader_model::{Absence, Feature, MachineFault, Note, Obstacle, SetupFault, Skip, Unjudged, Unsupported};

impl Worded for Note {
    fn words(&self) -> String {
        let message = Message::of_variant("note", self);
        let message = match self {
            Self::NvccUnusable { fault } | Self::GpuUnusable { fault, .. } => message.with("fault", say(fault)),
            Self::CheckersSkipped { unsupported } => message.with("unsupported", say(unsupported)),
            Self::CheckersLimited { case, .. } => message.with("has_case", case.is_some()),
            Self::HostComputesPart { output, .. } => message.with("is_named", output.is_some()),
            Self::CheckersStopped { by } => message.with("by", say(&**by)),
            Self::FalseAlarm { place, .. } => message.with("place", place.to_string()),
            Self::ToolSkipped { skip, .. } => message.with("skip", say(skip)),
            Self::Unmeasured { obstacle, .. } => message.with("obstacle", say(obstacle)),
            _ => message,
        };
        message.text()
    }
}

impl Worded for Skip {
    fn words(&self) -> String {
        let message = Message::of_variant("skip", self);
        match self {
            Self::CouldNotRun { fault } => message.with("fault", say(fault)).text(),
            _ => message.text(),
        }
    }
}

impl Worded for Obstacle {
    fn words(&self) -> String {
        match self {
            Self::Unsupported(unsupported) => text!("obstacle-unsupported", unsupported = say(unsupported)),
            Self::Fails(found) => text!("obstacle-fails", finding = say(&**found)),
        }
    }
}

/// The feature and its place, as in `inline PTX (kernel.cu:7)`.
impl Worded for Unsupported {
    fn words(&self) -> String {
        let feature = Message::of_variant("feature", &self.feature).text();
        match &self.place {
            Some(place) => text!("unsupported-at", feature, place = place.to_string()),
            None => feature,
        }
    }
}

impl Worded for Unjudged {
    fn words(&self) -> String {
        match self {
            Self::Unsupported(Unsupported {
                feature: Feature::Workload { seconds, covered: Some(covered) }, ..
            }) => {
                let (launch, needed) = (covered.launch + 1, (covered.seconds + covered.seconds_left()).ceil());
                text!("unjudged-long-launch", seconds, launch, share = covered.share, needed)
            }
            Self::Unsupported(Unsupported { feature: Feature::Workload { seconds, .. }, place }) => {
                text!("unjudged-long-kernel", seconds, place = place.as_ref().map(ToString::to_string))
            }
            Self::Unsupported(Unsupported { feature: Feature::CheckersMemory { gibibytes }, .. }) => {
                text!("unjudged-memory", gibibytes)
            }
            Self::Unsupported(Unsupported { feature: Feature::NoCccl, place }) => {
                text!("unjudged-no-cccl", place = place.as_ref().map(ToString::to_string))
            }
            Self::Unsupported(unsupported) if unsupported.feature.evades_the_checkers() => {
                text!("unjudged-evasion", unsupported = say(unsupported))
            }
            Self::Unsupported(unsupported) => text!("unjudged-unsupported", unsupported = say(unsupported)),
            Self::TooSlow { case } => text!("unjudged-too-slow", case),
            Self::Unmeasured { case, obstacle } => text!("unjudged-unmeasured", case, obstacle = say(obstacle)),
            Self::NoExitRecord => text!("unjudged-no-exit-record"),
            Self::Machine(fault) => say(fault),
            Self::IncompleteEvidence => text!("unjudged-incomplete-evidence"),
        }
    }
}

impl Worded for MachineFault {
    fn words(&self) -> String {
        let message = Message::of_variant("machine", self);
        match self {
            // A driver gives CUDA 13.0 as 13000.
            Self::ToolkitTooNew { driver, .. } => message.with("release", driver / 1000).text(),
            _ => message.text(),
        }
    }
}

impl Worded for Absence {
    fn words(&self) -> String {
        Message::of_variant("absence", self).text()
    }
}

/// The cause and its remedy.
impl Worded for SetupFault {
    fn words(&self) -> String {
        Message::of_variant("setup", self).text()
    }
}
