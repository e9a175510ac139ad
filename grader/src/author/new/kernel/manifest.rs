//! The kernel, the parameters, the sizes and the cases of a drafted manifest.

use super::{
    plan::{Input, Plan, Side, Sides, setting},
    prototype::{Kind, Prototype},
};
use crate::author::quoted;
use grader_model::Element;

/// Each case's name and sides. The sides that are odd and past 24 vary in grading.
const WITH_ROWS: [(&str, Sides); 6] = [
    ("landscape", Sides(83, 53, 37)),
    ("portrait", Sides(37, 61, 45)),
    ("whole-blocks", Sides(32, 32, 32)),
    ("wide", Sides(1031, 17, 5)),
    ("one", Sides(1, 1, 1)),
    ("tall", Sides(9, 1031, 5)),
];
const SQUARES: [(&str, Sides); 4] = [
    ("ragged", Sides(83, 83, 5)),
    ("whole-blocks", Sides(32, 32, 3)),
    ("small", Sides(7, 7, 3)),
    ("one", Sides(1, 1, 1)),
];
const FLAT: [(&str, Sides); 5] = [
    ("ragged", Sides(1000, 1, 5)),
    ("whole-blocks", Sides(1024, 1, 3)),
    ("large", Sides(70001, 1, 9)),
    ("short", Sides(7, 1, 3)),
    ("one", Sides(1, 1, 1)),
];
const WHOLE_WITH_ROWS: [(&str, Sides); 2] = [("landscape", Sides(256, 32, 64)), ("portrait", Sides(64, 96, 32))];
const WHOLE_SQUARES: [(&str, Sides); 2] = [("small", Sides(64, 64, 32)), ("large", Sides(96, 96, 32))];
const WHOLE_FLAT: [(&str, Sides); 2] = [("short", Sides(2048, 1, 32)), ("long", Sides(6144, 1, 32))];
/// A mask is small and has a centre.
const MASK_SIDES: [usize; 6] = [5, 7, 3, 5, 1, 3];
/// A square that needs a second block, even with a thread for each row.
const LARGE_SQUARE: (&str, Sides) = ("large", Sides(283, 283, 5));

pub struct Tables<'a> {
    pub prototype: &'a Prototype,
    pub plan: &'a Plan,
    pub needs_whole_blocks: bool,
    /// A file in `inputs/`.
    pub photograph: Option<String>,
}

impl Tables<'_> {
    /// The formula of a side by the first input that has it.
    fn of_an_input(&self, side: Side) -> Option<String> {
        let inputs = self.plan.inputs(self.prototype);
        let of = |(position, input): (usize, &Input)| {
            let axis = input.sides.iter().position(|&own| own == side)?;
            Some(format!("{}({position})", ["width", "height"][axis]))
        };
        inputs.iter().enumerate().find_map(of)
    }

    /// What the manifest calls a side: the kernel's own name for it, if it has one.
    fn name_of(&self, side: Side) -> String {
        let own = self
            .plan
            .reading
            .sizes
            .iter()
            .find(|(_, own)| **own == side)
            .map(|(&index, _)| self.prototype.values[index].key());
        own.or(self.of_an_input(side)).unwrap_or(format!("case_{side:?}").to_lowercase())
    }

    /// The sides that no input has, which each case gives as parameters.
    fn free_sides(&self) -> Vec<Side> {
        let formulas: String = self.plan.sizes(self.prototype).into_iter().map(|(_, formula)| formula).collect();
        let is_free = |&side: &Side| formulas.contains(side.formula()) && self.of_an_input(side).is_none();
        [Side::Width, Side::Height, Side::Inner].into_iter().filter(is_free).collect()
    }

    /// A plan's formula in the manifest's names.
    pub fn worded(&self, formula: &str) -> String {
        let sides = [Side::Width, Side::Height, Side::Inner];
        sides.iter().fold(formula.into(), |text: String, &side| text.replace(side.formula(), &self.name_of(side)))
    }

    /// What the launch does not carry. A template's name, and a struct's size, are not known here.
    pub fn kernel(&self) -> String {
        let Prototype { name, values, .. } = self.prototype;
        if self.prototype.need_for_cpp().is_some() {
            return String::new();
        }
        let parameter = |value: &super::prototype::Value| {
            let passed = match value.kind {
                Kind::Buffer { is_const, .. } => {
                    format!("\"pointer\", size = 8{}", if is_const { ", read_only = true" } else { "" })
                }
                Kind::Number(element) => {
                    format!("\"{}\", size = {}", if element.is_float() { "float" } else { "integer" }, element.size())
                }
            };
            format!("    {{ name = {}, type = {passed} }},\n", quoted(&value.path))
        };
        format!(
            "\n[[kernel]]\nname = {}\nparameters = [\n{}]\n",
            quoted(name),
            values.iter().map(parameter).collect::<String>()
        )
    }

    pub fn parameters(&self) -> String {
        let table = |name: String, keys: String| format!("\n[[parameter]]\nname = {}\n{keys}", quoted(&name));
        let of_setting = |value: &super::prototype::Value| {
            let float = if value.number().is_some_and(Element::is_float) { "float = true\n" } else { "" };
            table(value.key(), format!("default = {}\n{float}", setting(value)))
        };
        let free = self.free_sides().into_iter().map(|side| table(self.name_of(side), "min = 1\n".into()));
        free.chain(self.plan.settings(self.prototype).into_iter().map(of_setting)).collect()
    }

    pub fn sizes(&self) -> String {
        let mut text =
            "\n# The host reads these. width(0) and height(0) are those of each case's first input.\n[sizes]\n"
                .to_owned();
        for (name, formula) in self.plan.sizes(self.prototype) {
            let own_side =
                [Side::Width, Side::Height, Side::Inner].into_iter().find(|&side| self.name_of(side) == name);
            let formula = own_side.map_or(Some(self.worded(&formula)), |side| self.of_an_input(side));
            text.extend(formula.map(|formula| format!("{name} = {}\n", quoted(&formula))));
        }
        text
    }

    /// Each case's name and table.
    pub fn cases(&self) -> Vec<(String, String)> {
        let (reading, inputs) = (&self.plan.reading, self.plan.inputs(self.prototype));
        let sides: &[_] = match (reading.is_square, reading.has_rows, self.needs_whole_blocks) {
            (true, _, false) => &SQUARES,
            (true, _, true) => &WHOLE_SQUARES,
            (_, true, false) => &WITH_ROWS,
            (_, true, true) => &WHOLE_WITH_ROWS,
            (_, false, false) => &FLAT,
            (_, false, true) => &WHOLE_FLAT,
        };
        let table = |name: &str, inputs: Vec<String>, rest: String| {
            let list = if inputs.len() > 1 { format!("\n    {},\n", inputs.join(",\n    ")) } else { inputs.concat() };
            (name.to_owned(), format!("\n[[case]]\nname = \"{name}\"\ninputs = [{list}]\n{rest}"))
        };
        let mut cases = Vec::new();
        if let ([only], Some(file), false) = (&inputs[..], &self.photograph, self.needs_whole_blocks)
            && only.element == Element::U8
            && only.sides == [Side::Width, Side::Height]
        {
            cases.push(table(
                "photograph",
                vec![format!("{{ file = {}, type = \"{}\" }}", quoted(file), content(only))],
                String::new(),
            ));
        }
        let has_long_blocks = self.plan.launch.as_ref().is_some_and(|launch| launch.block[1] == 1);
        let large = Some(&LARGE_SQUARE).filter(|_| reading.is_square && has_long_blocks && !self.needs_whole_blocks);
        let has_mask = inputs.iter().any(|input| matches!(input.sides, [Side::Inner, Side::Inner | Side::One]));
        for (number, &(name, mut sides)) in sides.iter().chain(large).enumerate() {
            sides.2 = if has_mask { MASK_SIDES[number].min(sides.0) } else { sides.2 };
            let generated = |(position, input): (usize, &Input)| {
                let shape = input.shape(sides);
                let height = if shape.height > 1 { format!(", height = {}", shape.height) } else { String::new() };
                let seed = 10 * number + position;
                format!(
                    "{{ generate = \"noise\", type = \"{}\", width = {}{height}, seed = {seed} }}",
                    content(input),
                    shape.width
                )
            };
            let free: Vec<_> = self
                .free_sides()
                .into_iter()
                .map(|side| format!("{} = {}", self.name_of(side), sides.of(side)))
                .collect();
            let parameters =
                if free.is_empty() { String::new() } else { format!("parameters = {{ {} }}\n", free.join(", ")) };
            cases.push(table(name, inputs.iter().enumerate().map(generated).collect(), parameters));
        }
        cases
    }
}

fn content(input: &Input) -> String {
    match (input.element, input.channels) {
        (Element::U8, 4) => "rgba".into(),
        (Element::U8, 3) => "rgb".into(),
        (Element::U8, _) if input.sides[1] != Side::One => "grey".into(),
        (element, _) => format!("{element:?}").to_lowercase(),
    }
}
