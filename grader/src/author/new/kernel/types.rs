//! Reads the types of a function's parameters, through aliases and structs, down to numbers.

use super::prototype::{Kind, Layout, Value};
use crate::author::code;
use grader_model::Element;
use grader_sys::pattern;
use std::collections::BTreeMap;

const TYPES: [(Element, &str); 7] = [
    (Element::U8, "unsigned char,uint8_t,uchar,char,signed char,int8_t"),
    (Element::I32, "int,int32_t,signed,signed int"),
    (Element::U32, "unsigned,unsigned int,uint32_t,uint"),
    (Element::I64, "long,long int,long long,long long int,int64_t,ptrdiff_t"),
    (Element::U64, "size_t,unsigned long,ulong,unsigned long int,unsigned long long,unsigned long long int,uint64_t"),
    (Element::F32, "float"),
    (Element::F64, "double"),
];
const QUALIFIERS: [&str; 7] = ["const", "volatile", "__restrict__", "__restrict", "std", "struct", "__grid_constant__"];
const DEEPEST_ALIAS: usize = 8;
const DEEPEST_STRUCT: usize = 4;

/// The types that the code defines.
pub struct Types {
    pub aliases: BTreeMap<String, String>,
    structs: BTreeMap<String, String>,
}

pub struct Declaration {
    pub name: String,
    pub type_name: String,
    pub pointers: usize,
    is_const: bool,
}

impl Types {
    pub fn read(code: &str) -> Self {
        let mut aliases = BTreeMap::new();
        for text in [
            r"\btypedef\s+(?<type>[\w:\s]+?)\s+(?<name>\w+)\s*;",
            r"\busing\s+(?<name>\w+)\s*=\s*(?<type>[\w:\s]+?)\s*;",
            r"(?m)^\s*#\s*define\s+(?<name>\w+)[ \t]+(?<type>[a-z_][\w ]*?)\s*$",
        ] {
            aliases.extend(
                pattern(text)
                    .captures_iter(code)
                    .map(|parts| (parts["name"].to_owned(), parts["type"].replace("std::", ""))),
            );
        }
        let mut structs = BTreeMap::new();
        for parts in pattern(r"\bstruct\s+(?:(?:__align__|alignas)\s*\(\w+\)\s*)?(\w+)?\s*\{").captures_iter(code) {
            let Some(body) = parts.get(0).and_then(|whole| code::bracketed(code, whole.end() - 1)) else { continue };
            let after = pattern(r"^\}\s*(\w+)\s*;").captures(&code[body.end..]).map(|parts| parts[1].to_owned());
            let names = parts.get(1).map(|name| name.as_str().to_owned()).into_iter().chain(after);
            structs.extend(names.map(|name| (name, code[body.clone()].to_owned())));
        }
        Self { aliases, structs }
    }

    pub fn declaration(&self, text: &str) -> Option<Declaration> {
        let text = text.split('=').next()?;
        let words: Vec<_> = pattern(r"\w+")
            .find_iter(text.split('[').next()?)
            .map(|word| word.as_str())
            .filter(|word| !QUALIFIERS.contains(word))
            .collect();
        let (name, rest) = words.split_last().filter(|(_, rest)| !rest.is_empty())?;
        let aliased = std::iter::successors(Some(rest.join(" ")), |name| {
            Some(self.aliases.get(name)?.trim_start_matches("struct ").to_owned())
        });
        let is_const = text.split(['*', '[']).next().is_some_and(|pointee| pattern(r"\bconst\b").is_match(pointee));
        Some(Declaration {
            name: name.to_string(),
            type_name: aliased.take(DEEPEST_ALIAS).last()?,
            pointers: text.matches(['*', '[']).count(),
            is_const,
        })
    }

    /// The members of a struct or of a vector type. Its functions are left out.
    pub fn members(&self, type_name: &str) -> Option<Vec<Declaration>> {
        if let Some(parts) = pattern(r"^(float|double|u?int|u?char|u?long)([234])$").captures(type_name) {
            let member = |name: &&str| self.declaration(&format!("{} {name}", &parts[1]));
            return ["x", "y", "z", "w"].iter().take(parts[2].parse().ok()?).map(member).collect();
        }
        let body = pattern(r"[^;{}]*\([^{};]*\{[^{}]*\}").replace_all(self.structs.get(type_name)?, ";").into_owned();
        let mut members = Vec::new();
        for statement in body.split(';').filter(|statement| !statement.trim().is_empty() && !statement.contains('(')) {
            let mut declarators = statement.split(',');
            let first = self.declaration(declarators.next().filter(|_| !statement.contains('['))?)?;
            let qualifier = if first.is_const { "const" } else { "" };
            let rest: Option<Vec<_>> =
                declarators.map(|more| self.declaration(&format!("{qualifier} {} {more}", first.type_name))).collect();
            members.extend([first].into_iter().chain(rest?));
        }
        Some(members)
    }

    /// The numbers in a struct, by their paths from it, as in `position.x`.
    fn numbers(&self, type_name: &str, depth: usize) -> Option<Vec<(String, Element)>> {
        let mut numbers = Vec::new();
        for Declaration { name, type_name, pointers, .. } in
            self.members(type_name).filter(|_| depth < DEEPEST_STRUCT)?
        {
            match element(&type_name) {
                _ if pointers > 0 => return None,
                Some(element) => numbers.push((name, element)),
                None => {
                    let inner = self.numbers(&type_name, depth + 1)?;
                    numbers.extend(inner.into_iter().map(|(path, element)| (format!("{name}.{path}"), element)));
                }
            }
        }
        Some(numbers)
    }

    pub fn value(&self, path: String, Declaration { type_name, pointers, is_const, .. }: Declaration) -> Option<Value> {
        let layout = || match type_name.as_str() {
            "uchar3" => Some(Layout::Pixels(3)),
            "uchar4" => Some(Layout::Pixels(4)),
            _ => element(&type_name).map(Layout::Numbers).or_else(|| self.numbers(&type_name, 0).map(Layout::Members)),
        };
        let kind = match pointers {
            0 => Kind::Number(element(&type_name).or(
                pattern(r"^(?:bool|(?:unsigned )?short|u?int16_t)$").is_match(&type_name).then_some(Element::I32),
            )?),
            1 => Kind::Buffer { is_const, layout: layout()? },
            _ => return None,
        };
        Some(Value { path, type_name, kind })
    }
}

pub fn element(type_name: &str) -> Option<Element> {
    TYPES.iter().find(|known| known.1.split(',').any(|known| known == type_name)).map(|known| known.0)
}
