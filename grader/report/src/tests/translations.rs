//! Every language has every message, with nothing in it that the code does not give.

use crate::catalogue::{files_of, languages};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey};
use std::collections::{BTreeMap, BTreeSet};

const PLURALS: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

/// What a message refers to.
#[derive(Debug, Default, PartialEq)]
struct Uses {
    variables: BTreeSet<&'static str>,
    messages: BTreeSet<String>,
    /// The words that it selects by.
    keys: BTreeSet<&'static str>,
}

impl Uses {
    fn pattern(&mut self, pattern: &Pattern<&'static str>) {
        for element in &pattern.elements {
            if let PatternElement::Placeable { expression } = element {
                self.expression(expression);
            }
        }
    }

    fn expression(&mut self, expression: &Expression<&'static str>) {
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        self.inline(inline);
        let Expression::Select { variants, .. } = expression else { return };
        for variant in variants {
            if let VariantKey::Identifier { name } = variant.key {
                self.keys.extend(Some(name).filter(|name| !variant.default && !PLURALS.contains(name)));
            }
            self.pattern(&variant.value);
        }
    }

    fn inline(&mut self, inline: &InlineExpression<&'static str>) {
        match inline {
            InlineExpression::VariableReference { id } => _ = self.variables.insert(id.name),
            InlineExpression::MessageReference { id, attribute } => {
                self.messages.insert(attribute.iter().fold(id.name.into(), |id, it| format!("{id}.{}", it.name)));
            }
            InlineExpression::FunctionReference { arguments, .. } => {
                for argument in &arguments.positional {
                    if let InlineExpression::StringLiteral { value } = argument {
                        self.messages.insert(format!("noun-{value}"));
                    }
                    self.inline(argument);
                }
            }
            InlineExpression::Placeable { expression } => self.expression(expression),
            _ => {}
        }
    }
}

/// Each message and each attribute, as `id.attribute`.
fn messages(language: &str) -> BTreeMap<String, Uses> {
    let mut all = BTreeMap::new();
    for entry in files_of(language).flat_map(|file| fluent_syntax::parser::parse(file).unwrap().body) {
        let Entry::Message(message) = entry else { continue };
        let attributes = message.attributes.iter().map(|it| (format!("{}.{}", message.id.name, it.id.name), &it.value));
        for (id, pattern) in message.value.iter().map(|value| (message.id.name.into(), value)).chain(attributes) {
            let mut uses = Uses::default();
            uses.pattern(pattern);
            assert!(all.insert(id.clone(), uses).is_none(), "{language} has {id} twice");
        }
    }
    all
}

/// With those of the messages that it refers to.
fn variables(all: &BTreeMap<String, Uses>, id: &str) -> BTreeSet<&'static str> {
    let uses = all.get(id).unwrap_or_else(|| panic!("there is no message {id}"));
    uses.messages.iter().flat_map(|other| variables(all, other)).chain(uses.variables.iter().copied()).collect()
}

#[test]
fn every_message_has_its_translations() {
    assert!(languages().contains(&"fr"));
    let english = messages("en");
    for language in languages() {
        let translated = messages(language);
        for (id, original) in &english {
            let uses = translated.get(id).unwrap_or_else(|| panic!("{id} has no translation in locales/{language}"));
            assert_eq!(variables(&translated, id), variables(&english, id), "{id} in {language}");
            assert!(uses.keys.is_superset(&original.keys), "{id} in {language} must select {:?}", original.keys);
        }
        assert_eq!(translated.keys().find(|&id| !english.contains_key(id)), None, "in {language} alone");
    }
}
