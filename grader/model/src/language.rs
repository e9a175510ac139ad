//! The language that this process speaks, and text that a manifest gives in several.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, IntoDeserializer, value},
};
use std::{borrow::Cow, collections::BTreeMap, fmt, marker::PhantomData, ops::Deref, str::FromStr, sync::OnceLock};

static CHOSEN: OnceLock<Language> = OnceLock::new();

/// A code of ISO 639, such as `fr`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Language(String);

impl Language {
    pub fn english() -> Self {
        Self("en".into())
    }

    /// English, until another has been chosen.
    pub fn chosen() -> Self {
        CHOSEN.get().cloned().unwrap_or_else(Self::english)
    }

    /// Only the first choice counts. It must come before anything is put into words.
    pub fn choose(self) {
        CHOSEN.get_or_init(|| self);
    }

    pub fn code(&self) -> &str {
        &self.0
    }
}

impl FromStr for Language {
    type Err = String;

    /// A locale's name, such as `fr_CA.UTF-8`, stands for its language.
    fn from_str(text: &str) -> Result<Self, String> {
        let code = text.trim().split(['_', '-', '.', '@']).next().unwrap_or_default().to_ascii_lowercase();
        let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|letter| letter.is_ascii_lowercase());
        is_code.then_some(Self(code)).ok_or_else(|| format!("`{text}` is no language's code; use one such as en or fr"))
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// A value, or a table of values by language. It stands for the one in the chosen language, or else the English one.
#[derive(Clone, Debug)]
pub struct ByLanguage<T> {
    english: T,
    others: BTreeMap<Language, T>,
}

impl<T> ByLanguage<T> {
    pub fn english(&self) -> &T {
        &self.english
    }

    pub fn translations(&self) -> &BTreeMap<Language, T> {
        &self.others
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.others.values_mut().chain([&mut self.english])
    }
}

impl<T> Deref for ByLanguage<T> {
    type Target = T;

    fn deref(&self) -> &T {
        CHOSEN.get().and_then(|language| self.others.get(language)).unwrap_or(&self.english)
    }
}

impl<T> From<T> for ByLanguage<T> {
    fn from(english: T) -> Self {
        Self { english, others: BTreeMap::new() }
    }
}

/// An untagged enum would do, but its errors do not say what is wrong.
struct Visitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
    type Value = ByLanguage<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text in quotes, or a table of it by language")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        T::deserialize(text.into_deserializer()).map(Into::into)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        T::deserialize(value::SeqAccessDeserializer::new(items)).map(Into::into)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        let mut others = BTreeMap::<Language, T>::deserialize(value::MapAccessDeserializer::new(entries))?;
        // A course that is taught in one other language need not be translated into English.
        let english = others.remove(&Language::english()).or_else(|| Some(others.pop_first()?.1));
        Ok(ByLanguage { english: english.ok_or_else(|| de::Error::missing_field("en"))?, others })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ByLanguage<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for ByLanguage<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{}ByLanguage", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let one = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [one, { "type": "object", "additionalProperties": one }] })
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn a_locale_stands_for_its_language() {
        for text in ["fr", "FR", " fr ", "fr_FR.UTF-8", "fr-CA", "fr_BE@euro", "fr.utf8"] {
            assert_eq!(text.parse::<Language>().unwrap().code(), "fr");
        }
        for text in ["", "C", "C.UTF-8", "POSIX", "french", "../x"] {
            assert!(text.parse::<Language>().is_err(), "{text}");
        }
    }
}
