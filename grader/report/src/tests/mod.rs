//! Tests from data. In a test build, a message that is missing or that fails to format panics.

mod catalogue;
mod exports;
mod reports;
mod sentences;
mod translations;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[track_caller]
fn from<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// Thread `x` of block `block`, in a launch of one dimension.
fn thread(block: u32, x: u32) -> Value {
    json!({ "block": [block, 0, 0], "thread": [x, 0, 0], "grid_dim": [40, 1, 1], "block_dim": [256, 1, 1] })
}

fn shape(element: &str, width: usize, height: usize, channels: usize) -> Value {
    json!({ "element": element, "width": width, "height": height, "channels": channels })
}
