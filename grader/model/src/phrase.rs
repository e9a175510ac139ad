//! Something to tell the user, from a crate that holds no wording.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

/// The id of a message in `report`'s catalogue, with the values of its variables. A variable may be another phrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub id: String,
    pub variables: Vec<(String, Value)>,
}

impl Phrase {
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), variables: Vec::new() }
    }

    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.variables.push((name.into(), serde_json::to_value(value).unwrap_or_default()));
        self
    }
}

/// This is for debugging. `report::describe_error` has the words.
impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self:?}")
    }
}

impl std::error::Error for Phrase {}

/// `phrase!("id", size, name = value)`, where `size` stands for `size = size`.
#[macro_export]
macro_rules! phrase {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Phrase::new($id)$(.with(stringify!($name), &$crate::phrase!(@value $name $($value)?)))*
    };
}
