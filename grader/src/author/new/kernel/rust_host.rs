//! The `host.rs` that carries out a plan, for a kernel that takes plain numbers and pointers to them.

use super::{
    plan::{GRID_KEYS, Plan, SHARED_KEY, Start, size_keys},
    prototype::{Prototype, Value},
};
use grader_model::Element;

fn type_of(element: Element) -> String {
    format!("{element:?}").to_lowercase()
}

/// The prefix keeps it from being one of Rust's keywords.
fn variable(prefix: &str, value: &Value) -> String {
    format!("{prefix}_{}", value.key().to_lowercase())
}

/// The lines that make one argument.
fn argument(prototype: &Prototype, plan: &Plan, index: usize) -> Vec<String> {
    let value = &prototype.values[index];
    let Some(&(_, element)) = value.arrays().first() else {
        let cast = value
            .number()
            .filter(|&element| element != Element::F64)
            .map(|element| format!(" as {}", type_of(element)));
        return vec![format!(
            "let {} = case.number({:?})?{};",
            variable("the", value),
            value.key(),
            cast.unwrap_or_default()
        )];
    };
    let (host, device, of) = (variable("host", value), variable("device", value), type_of(element));
    let written = plan.written.get(&index);
    if let Some(position) = plan.inputs(prototype).iter().position(|input| input.buffer == index) {
        let (read, values) =
            if element == Element::U8 { ("image_at".into(), "bytes") } else { (format!("matrix::<{of}>"), "values") };
        let mutable = if written.is_some() { "mut " } else { "" };
        return vec![
            format!("let {host} = case.{read}({position})?;"),
            format!("let {mutable}{device} = stream.clone_htod(&{host}.{values})?;"),
        ];
    }
    let [width, height] = ["width", "height"].map(|side| variable(side, value));
    let [columns, rows] = size_keys(value).map(|key| format!("case.integer({key:?})? as usize"));
    let channels = Some(plan.channels(prototype, index)).filter(|&channels| channels > 1);
    let len = format!("{width} * {height}{}", channels.map(|channels| format!(" * {channels}")).unwrap_or_default());
    let mut lines = vec![format!("let ({width}, {height}) = ({columns}, {rows});")];
    if written.is_some_and(|written| written.start == Start::Zeros) {
        lines.push(format!("let mut {device} = stream.alloc_zeros::<{of}>({len})?;"));
    } else {
        lines.push("// SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.".into());
        lines.push(format!("let mut {device} = unsafe {{ stream.alloc::<{of}>({len}) }}?;"));
    }
    lines
}

/// An output's type, and the expression that gives it.
fn output(prototype: &Prototype, plan: &Plan, buffer: usize, element: Element) -> (String, String) {
    let value = &prototype.values[buffer];
    let values = format!("stream.clone_dtoh(&{})?", variable("device", value));
    let size = match plan.is_input(buffer) {
        true => format!("..{}", variable("host", value)),
        false => format!("width: {}, height: {}", variable("width", value), variable("height", value)),
    };
    match element {
        Element::U8 if plan.is_input(buffer) => ("Image".into(), format!("Image {{ bytes: {values}, {size} }}")),
        Element::U8 => (
            "Image".into(),
            format!("Image {{ bytes: {values}, channels: {}, {size} }}", plan.channels(prototype, buffer)),
        ),
        _ => (format!("Matrix<{}>", type_of(element)), format!("Matrix {{ values: {values}, {size} }}")),
    }
}

pub fn written(prototype: &Prototype, plan: &Plan) -> String {
    let indented = |lines: Vec<String>| lines.iter().map(|line| format!("    {line}\n")).collect::<String>();
    let arguments = indented((0..prototype.values.len()).flat_map(|index| argument(prototype, plan, index)).collect());
    let pass = |(index, value): (usize, &Value)| {
        let mutable = if plan.written.contains_key(&index) { "mut " } else { "" };
        format!("launch.arg(&{mutable}{});", variable(if value.number().is_some() { "the" } else { "device" }, value))
    };
    let passed = indented(prototype.values.iter().enumerate().map(pass).collect());

    let outputs = plan.outputs(prototype).into_iter();
    let outputs: Vec<_> = outputs
        .map(|(buffer, _, element)| (&prototype.values[buffer].path, output(prototype, plan, buffer, element)))
        .collect();
    let (result, ending) = match &outputs[..] {
        [(_, (result, expression))] => (result.clone(), vec![format!("Ok({expression})")]),
        _ => {
            let added = outputs.iter().map(|(name, (_, expression))| format!("outputs.add({name:?}, {expression});"));
            (
                "Outputs".into(),
                ["let mut outputs = Outputs::new();".into()]
                    .into_iter()
                    .chain(added)
                    .chain(["Ok(outputs)".into()])
                    .collect(),
            )
        }
    };
    let ending = indented(ending);
    let used: String = ["Image", "Matrix", "Outputs"]
        .iter()
        .filter(|name| ending.contains(&format!("{name} {{")) || result == **name)
        .map(|name| format!("{name}, "))
        .collect();
    let [grid_x, grid_y, block_x, block_y] = GRID_KEYS.map(|key| format!("size({key:?})?"));
    let shared = if super::has_dynamic_shared(prototype) { format!("size({SHARED_KEY:?})?") } else { "0".into() };
    let kernel = &prototype.name;
    format!(
        r#"//! Runs `{kernel}`: allocate, copy, launch, copy back. The sizes are those under `[sizes]` in exercise.toml.

use cudarc::driver::{{CudaContext, LaunchConfig, PushKernelArg}};
use grader_host::{{Case, {used}Result}};

fn run(case: &Case) -> Result<{result}> {{
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("{kernel}")?;

{arguments}
    let size = |name: &str| case.integer(name).map(|size| size as u32);
    let grid_dim = ({grid_x}, {grid_y}, 1);
    let block_dim = ({block_x}, {block_y}, 1);
    let mut launch = stream.launch_builder(&kernel);
{passed}    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe {{ launch.launch(LaunchConfig {{ grid_dim, block_dim, shared_mem_bytes: {shared} }}) }}?;
    stream.synchronize()?;

{ending}}}

fn main() {{
    grader_host::run(run);
}}
"#
    )
}
