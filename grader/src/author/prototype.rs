//! Reads a kernel's name and parameters, and guesses what a host should pass for each.

use anyhow::{Context, Result, ensure};
use grader_model::Element;
use grader_report::text;
use grader_sys::pattern;

const TYPES: [(Element, &str); 7] = [
    (Element::U8, "unsigned char,uint8_t,uchar,uchar3,char"),
    (Element::I32, "int,int32_t"),
    (Element::U32, "unsigned,unsigned int,uint32_t,uint"),
    (Element::I64, "long,long long,int64_t"),
    (Element::U64, "size_t,unsigned long,unsigned long long,uint64_t"),
    (Element::F32, "float"),
    (Element::F64, "double"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Output,
    /// The only buffer, which the kernel changes in place.
    Both,
    Width,
    Height,
    Channels,
    Count,
    /// A parameter of the exercise.
    Setting,
}

pub struct Parameter {
    pub name: String,
    /// Of the value, or of what a pointer points to.
    pub element: Element,
    pub is_const: bool,
    pub role: Role,
}

impl Parameter {
    pub fn is_pointer(&self) -> bool {
        matches!(self.role, Role::Input | Role::Output | Role::Both)
    }
}

pub struct Prototype {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// The kernel without its comments.
    pub code: String,
}

fn parameter(declaration: &str) -> Result<Parameter> {
    let words: Vec<_> = pattern(r"\w+").find_iter(declaration).map(|word| word.as_str()).collect();
    let qualifiers = ["const", "volatile", "__restrict__", "__restrict", "std"];
    let plain: Vec<_> = words.iter().copied().filter(|word| !qualifiers.contains(word)).collect();
    let typed = plain.split_last().and_then(|(name, rest)| {
        Some((*name, TYPES.iter().find(|known| known.1.split(',').any(|known| known == rest.join(" ")))?.0))
    });
    let stars = declaration.matches(['*', '[']).count();
    let (name, element) =
        typed.filter(|_| stars < 2).with_context(|| text!("new-bad-parameter", parameter = declaration.trim()))?;
    let is = |names: &str| !element.is_float() && pattern(&format!("(?i)^({names})$")).is_match(name);
    let role = match () {
        () if stars == 1 => Role::Input,
        () if is("w|nx|.*(width|cols|columns)") => Role::Width,
        () if is("h|ny|.*(height|rows)") => Role::Height,
        () if is(".*channels") => Role::Channels,
        () if is("n|size|len|length|count|num.*|.*(elements|pixels)") => Role::Count,
        () => Role::Setting,
    };
    let is_const = declaration.split('*').next().is_some_and(|pointee| pattern(r"\bconst\b").is_match(pointee));
    Ok(Parameter { name: name.into(), element, is_const, role })
}

impl Prototype {
    /// Of the file's first kernel.
    pub fn read(source: &str) -> Result<Self> {
        let code = pattern(r"(?s)//[^\n]*|/\*.*?\*/").replace_all(source, " ").into_owned();
        let head =
            pattern(r"__global__\s+(?:void\s+)?(?:__launch_bounds__\([^)]*\)\s*)?(?:void\s+)?(\w+)\s*\(([^)]*)\)");
        let parts = head.captures(&code).with_context(|| text!("new-no-kernel"))?;
        let declarations = parts[2].split(',').filter(|declaration| !declaration.trim().is_empty());
        let mut parameters: Vec<_> = declarations.map(parameter).collect::<Result<_>>()?;
        let alone = parameters.iter().filter(|parameter| parameter.is_pointer()).count() == 1;
        let named = |name: &str| pattern("(?i)out|dst|dest|res").is_match(name);
        let writable = parameters.iter_mut().filter(|parameter| parameter.is_pointer() && !parameter.is_const);
        let output = writable.max_by_key(|parameter| named(&parameter.name));
        ensure!(output.is_some(), text!("new-no-output", kernel = &parts[1]));
        output.into_iter().for_each(|output| output.role = if alone { Role::Both } else { Role::Output });
        Ok(Self { name: parts[1].into(), parameters, code: code.clone() })
    }

    pub fn with(&self, roles: &'static [Role]) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| roles.contains(&parameter.role))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Parameter> {
        self.with(&[Role::Input, Role::Both])
    }

    pub fn has_rows(&self) -> bool {
        self.with(&[Role::Width]).count() > 0 && self.with(&[Role::Height]).count() > 0
    }

    pub fn takes_images(&self) -> bool {
        self.has_rows() && self.parameters.iter().filter(|p| p.is_pointer()).all(|p| p.element == Element::U8)
    }
}

#[cfg(test)]
mod tests {
    use super::{Role::*, *};

    #[test]
    fn roles_follow_from_names_and_constness() {
        let roles = |list: &str| {
            let prototype = Prototype::read(&format!("// __global__ void no(int x)\n__global__ void k({list}) {{}}"));
            prototype.map(|prototype| prototype.parameters.iter().map(|p| p.role).collect::<Vec<_>>()).ok()
        };
        assert_eq!(roles("float *a, float b[], float* c, int N").unwrap(), [Input, Input, Output, Count]);
        assert_eq!(roles("int* result, int* __restrict__ data, float n").unwrap(), [Output, Input, Setting]);
        assert_eq!(roles("uchar3* const p, size_t numCols, int numRows").unwrap(), [Both, Width, Height]);
        assert!(["", "const int* a", "Image a", "int** a", "int*"].into_iter().all(|list| roles(list).is_none()));
    }
}
