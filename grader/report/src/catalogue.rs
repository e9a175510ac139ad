//! The message catalogue: Fluent files that are built into the binary, and parsed when the first message is needed.
//!
//! Besides Fluent's own `NUMBER`, a message may call the functions that [`add_functions`] lists.

use crate::{text, words};
use fluent_bundle::{FluentArgs, FluentResource, FluentValue, concurrent::FluentBundle};
use grader_model::Phrase;
use serde::Serialize;
use serde_json::Value;
use std::sync::LazyLock;

type Bundle = FluentBundle<FluentResource>;

pub(crate) const ENGLISH: [&str; 20] = [
    include_str!("../locales/en/explaining.ftl"),
    include_str!("../locales/en/hints.ftl"),
    include_str!("../locales/en/words.ftl"),
    include_str!("../locales/en/report.ftl"),
    include_str!("../locales/en/checkers.ftl"),
    include_str!("../locales/en/runs.ftl"),
    include_str!("../locales/en/hosts.ftl"),
    include_str!("../locales/en/places.ftl"),
    include_str!("../locales/en/values.ftl"),
    include_str!("../locales/en/notes.ftl"),
    include_str!("../locales/en/machine.ftl"),
    include_str!("../locales/en/class.ftl"),
    include_str!("../locales/en/lab.ftl"),
    include_str!("../locales/en/commands.ftl"),
    include_str!("../locales/en/measuring.ftl"),
    include_str!("../locales/en/debugging.ftl"),
    include_str!("../locales/en/outputs.ftl"),
    include_str!("../locales/en/drafting.ftl"),
    include_str!("../locales/en/authoring.ftl"),
    include_str!("../locales/en/grading.ftl"),
];

/// A field with one of these names holds an enum, which is worded by the family of messages of that name.
const NESTED_FAMILIES: [&str; 6] = ["absence", "breakage", "gap", "quantity", "runtime", "setup"];

static BUNDLE: LazyLock<Bundle> = LazyLock::new(|| {
    let mut bundle = Bundle::new_concurrent(vec!["en".parse().expect("this is a language's code")]);
    bundle.set_use_isolating(false);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(number) => Some(words::number(number.value)),
        _ => None,
    }));
    add_functions(&mut bundle);
    for source in ENGLISH {
        let resource = FluentResource::try_new(source.into()).map_err(|(_, errors)| errors);
        bundle.add_resource(resource.expect("the catalogue is tested")).expect("no id is defined twice");
    }
    bundle
});

fn add_functions(bundle: &mut Bundle) {
    use FluentValue::{Number, String as Text};
    type Function = fn(&[FluentValue]) -> Option<String>;
    fn number(arguments: &[FluentValue]) -> Option<f64> {
        if let Number(number) = arguments.first()? { Some(number.value) } else { None }
    }
    fn noun(arguments: &[FluentValue]) -> Option<Message> {
        if let Text(noun) = arguments.last()? { Some(Message::new(format!("noun-{noun}"))) } else { None }
    }
    let functions: [(&str, Function); 8] = [
        ("PLAIN", |given| Some(number(given)?.to_string())),
        ("VALUE", |given| number(given).map(words::value)),
        ("FIGURE", |given| number(given).map(words::figure)),
        ("PERCENT", |given| number(given).map(words::percent)),
        ("ORDINAL", |given| Some(words::ordinal(number(given)? as usize))),
        ("NOUN", |given| Some(noun(given)?.text())),
        ("NOUNS", |given| noun(given)?.attribute("plural")),
        ("COUNT", |given| {
            let (singular, plural) = (noun(given)?.text(), noun(given)?.attribute("plural")?);
            Some(text!("count", count = number(given)?, singular, plural))
        }),
    ];
    bundle.add_builtins().expect("each name is used once");
    for (name, function) in functions {
        let added = bundle.add_function(name, move |given, _| {
            let text = function(given);
            debug_assert!(text.is_some(), "{name} cannot take {given:?}");
            text.map_or(FluentValue::Error, FluentValue::from)
        });
        added.expect("each name is used once");
    }
}

/// A message's id, with the values of its variables.
pub(crate) struct Message {
    id: String,
    variables: FluentArgs<'static>,
}

impl Message {
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), variables: FluentArgs::new() }
    }

    /// The message `family-variant` for a variant of an enum. The variant's fields are its variables.
    pub fn of_variant(family: &str, variant: &impl Serialize) -> Self {
        let (name, fields) = match serde_json::to_value(variant).unwrap_or_default() {
            Value::Object(tagged) => tagged.into_iter().next().unwrap_or_default(),
            name => (name.as_str().unwrap_or_default().into(), Value::Null),
        };
        let mut message = Self::new(variant_id(family, &name));
        for (field, value) in fields.as_object().into_iter().flatten() {
            message = if NESTED_FAMILIES.contains(&field.as_str()) && !value.is_null() {
                message.with(field, Self::of_variant(field, value).text())
            } else {
                message.with(field, value)
            };
        }
        message
    }

    /// Sets a variable. Selectors see a flag as `true` or `false`, and a missing value as `none`.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        let value = match serde_json::to_value(value).unwrap_or_default() {
            Value::Null => "none".into(),
            Value::Bool(flag) => flag.to_string().into(),
            Value::Number(number) => number.as_f64().unwrap_or_default().into(),
            Value::String(text) => text.into(),
            Value::Array(items) => match items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() {
                Some(names) => words::list(&names).into(),
                None => items.iter().map(Value::to_string).collect::<Vec<_>>().join("×").into(),
            },
            object @ Value::Object(_) => match serde_json::from_value::<Phrase>(object) {
                Ok(phrase) => Self::from(&phrase).text().into(),
                // Another struct has no wording of its own, so the caller gives its words under the same name.
                Err(_) => return self,
            },
        };
        self.variables.set::<_, FluentValue>(name.to_owned(), value);
        self
    }

    pub fn text(&self) -> String {
        let text = self.format(None);
        debug_assert!(text.is_some(), "the catalogue has no message {}", self.id);
        text.unwrap_or_else(|| self.id.clone())
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.format(Some(name))
    }

    fn format(&self, attribute: Option<&str>) -> Option<String> {
        let message = BUNDLE.get_message(&self.id)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let mut errors = Vec::new();
        let text = BUNDLE.format_pattern(pattern, Some(&self.variables), &mut errors).into_owned();
        debug_assert!(errors.is_empty(), "{}: {errors:?}", self.id);
        Some(text)
    }
}

impl From<&Phrase> for Message {
    fn from(Phrase { id, variables }: &Phrase) -> Self {
        variables.iter().fold(Self::new(id), |message, (name, value)| message.with(name, value))
    }
}

/// `clue-right-only-at`, from `RightOnlyAt` or `right-only-at`.
pub(crate) fn variant_id(family: &str, variant: &str) -> String {
    let mut id = format!("{family}-");
    for letter in variant.chars() {
        if letter.is_ascii_uppercase() && !id.ends_with('-') {
            id.push('-');
        }
        id.push(letter.to_ascii_lowercase());
    }
    id
}

/// A message, from the arguments of [`grader_model::phrase!`].
macro_rules! message {
    ($($phrase:tt)*) => { $crate::catalogue::Message::from(&grader_model::phrase!($($phrase)*)) };
}

pub(crate) use message;

/// The words of a message in the catalogue: `text!("id", size, name = value)`, where `size` stands for `size = size`.
#[macro_export]
macro_rules! text {
    ($($phrase:tt)*) => { $crate::say(&grader_model::phrase!($($phrase)*)) };
}
