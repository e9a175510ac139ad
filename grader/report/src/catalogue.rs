//! The message catalogue: Fluent files that are built into the binary, and parsed when the first message is needed.
//!
//! Besides Fluent's own `NUMBER`, a message may call the functions that [`add_functions`] lists.

use crate::{text, words};
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue, concurrent::FluentBundle};
use grader_model::{Language, Phrase};
use serde::Serialize;
use serde_json::Value;
use std::sync::{LazyLock, OnceLock};

type Bundle = FluentBundle<FluentResource>;

/// Each file's language and text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/locales.rs"));

/// A lab's own messages, which come before the others.
static ADDED: OnceLock<String> = OnceLock::new();

pub(crate) fn files_of(language: &str) -> impl Iterator<Item = &'static str> {
    FILES.iter().filter(move |(code, _)| *code == language).map(|&(_, text)| text)
}

/// The codes of the languages that are built in.
pub fn languages() -> Vec<&'static str> {
    let mut codes = Vec::from_iter(FILES.iter().map(|&(code, _)| code));
    codes.dedup();
    codes
}

/// Takes a lab's own messages, before any is needed. The error is the first line that is no valid Fluent.
pub fn add_messages(text: String) -> Result<(), usize> {
    if let Err((_, errors)) = FluentResource::try_new(text.clone()) {
        let start = errors.first().map_or(0, |error| error.slice.as_ref().unwrap_or(&error.pos).start);
        return Err(1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count());
    }
    ADDED.get_or_init(|| text);
    Ok(())
}

/// A field with one of these names holds an enum, which is worded by the family of messages of that name.
const NESTED_FAMILIES: [&str; 6] = ["absence", "breakage", "gap", "quantity", "runtime", "setup"];

static CHOSEN: LazyLock<Bundle> = LazyLock::new(|| bundle(Language::chosen().code(), ADDED.get()));
static ENGLISH: LazyLock<Bundle> = LazyLock::new(|| bundle("en", None));

/// A message that the language lacks is the English one.
pub(crate) fn bundle(language: &str, added: Option<&String>) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![language.parse().unwrap_or_default()]);
    bundle.set_use_isolating(false);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(number) => Some(words::number(number.value)),
        _ => None,
    }));
    add_functions(&mut bundle);
    let translated = files_of(language).filter(|_| language != "en");
    for source in files_of("en").chain(translated).map(String::from).chain(added.cloned()) {
        let resource = FluentResource::try_new(source).map_err(|(_, errors)| errors);
        bundle.add_resource_overriding(resource.expect("the catalogue is tested"));
    }
    bundle
}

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
            debug_assert!(text.is_some() || ADDED.get().is_some(), "{name} cannot take {given:?}");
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
        let (text, errors) = self.format_with(&CHOSEN, attribute).unzip();
        let is_sound = errors.as_ref().is_some_and(Vec::is_empty);
        // A lab's own message may lack an attribute, or name a variable that it is not given.
        if !is_sound && ADDED.get().is_some() {
            return self.format_with(&ENGLISH, attribute).map(|(text, _)| text);
        }
        debug_assert!(is_sound || text.is_none(), "{}: {errors:?}", self.id);
        text
    }

    fn format_with(&self, bundle: &Bundle, attribute: Option<&str>) -> Option<(String, Vec<FluentError>)> {
        let message = bundle.get_message(&self.id)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let mut errors = Vec::new();
        let text = bundle.format_pattern(pattern, Some(&self.variables), &mut errors).into_owned();
        Some((text, errors))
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
