//! Words the findings that rest on the host's lines: their causes, work that lacks an order, and remarks.

use super::{Wording, threads::seen_from};
use crate::{
    catalogue::{Message, message},
    text,
    words::number,
};
use grader_model::{
    Finding, Located,
    finding::Cause,
    protocol::{Action, Buffer, Relation, Remark, Work},
};

/// `on line 16`, for the related line of this role.
fn line_of(found: &Located, role: Relation) -> Option<String> {
    found.related_place(role).map(|place| seen_from(found, place))
}

/// Adds what the figures show to a finding's message, and gives the advice for that cause in place of the general one.
pub fn with_cause(wording: Wording, found: &Located, cause: Cause) -> Wording {
    let is_dynamic_shared =
        matches!(&found.finding, Finding::OutOfBounds(it) if it.touch.buffer == Buffer::DynamicShared);
    let origin = match is_dynamic_shared {
        true => text!("origin-launch", there = line_of(found, Relation::Launched)),
        false => text!("origin-allocation", there = line_of(found, Relation::Allocated)),
    };
    let fill = text!("origin-fill", there = line_of(found, Relation::Filled));
    if matches!(cause, Cause::SameElement | Cause::LostUpdate | Cause::InLibrary) {
        // The message says what was seen already.
        return Wording { advice: Some(Message::of_variant("cause", &cause).text()), ..wording };
    }
    let cause = Wording::from(Message::of_variant("cause", &cause).with("origin", origin).with("fill", fill));
    Wording {
        message: text!("with-cause", seen = wording.message, cause = cause.message),
        advice: cause.advice,
        ..wording
    }
}

pub fn unordered(
    found: &Located,
    (work, action): (Work, Action),
    (earlier, earlier_action): (Work, Action),
) -> Message {
    let there = found.related.first().map(|related| seen_from(found, &related.place));
    let earlier_work = text!("earlier-work", earlier, there);
    let id = match (work, earlier) {
        (Work::Host, _) => "unordered-host",
        (_, Work::Allocation) => "unordered-allocation",
        (Work::Free, _) => "unordered-free",
        (_, Work::Parent) => "unordered-parent",
        _ => "unordered",
    };
    message!(id, work, action, earlier_work, earlier_action)
}

pub fn remark(remark: &Remark) -> Message {
    let message = Message::of_variant("remark", remark);
    match *remark {
        Remark::MemsetValue { byte, .. } => {
            let word = [byte; 4];
            message.with("integer", number(i32::from_le_bytes(word))).with("float", f32::from_le_bytes(word))
        }
        _ => message,
    }
}
