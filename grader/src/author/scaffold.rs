//! The host, the manifest and the handout that go with a kernel.

use super::{
    prototype::{Parameter, Prototype, Role},
    quoted,
};
use grader_model::Element;
use grader_report::text;
use grader_sys::pattern;

/// Rust's keywords that C allows as names, and the host's own variables.
const TAKEN: &str = "as async await box crate dyn final fn gen impl in let loop macro match mod move mut priv pub ref \
    self super trait type unsafe use where yield case config context first kernel launch len stream columns rows";

fn rust_type(element: Element) -> String {
    format!("{element:?}").to_lowercase()
}

fn variable(parameter: &Parameter) -> String {
    let name = parameter.name.to_lowercase();
    match parameter.is_pointer() {
        true => format!("device_{}", name.trim_start_matches("d_")),
        false if TAKEN.split_whitespace().any(|taken| taken == name) => format!("the_{name}"),
        false => name,
    }
}

/// The line of the host that makes this argument. `input` counts the inputs before it.
fn argument(prototype: &Prototype, parameter: &Parameter, input: usize) -> String {
    let (name, of, images) = (variable(parameter), rust_type(parameter.element), prototype.takes_images());
    let values = match (images, input) {
        (true, 0) => "first.bytes".into(),
        (false, 0) => "first.values".into(),
        (true, _) => format!("case.image_at({input})?.bytes"),
        (false, _) => format!("case.array::<{of}>({input})?"),
    };
    match parameter.role {
        Role::Input => format!("let {name} = stream.clone_htod(&{values})?;"),
        Role::Both => format!("let mut {name} = stream.clone_htod(&{values})?;"),
        Role::Output if prototype.code.contains("atomic") => {
            format!("let mut {name} = stream.alloc_zeros::<{of}>(len)?;")
        }
        Role::Output => format!(
            "// SAFETY: the memory is uninitialised, and the kernel writes it before anything reads it.
    let mut {name} = unsafe {{ stream.alloc::<{of}>(len) }}?;"
        ),
        Role::Width => format!("let {name} = columns as {of};"),
        Role::Height => format!("let {name} = rows as {of};"),
        Role::Channels => format!("let {name}: {of} = {};", if images { 3 } else { 1 }),
        Role::Count => format!("let {name} = (columns * rows) as {of};"),
        Role::Setting if parameter.element == Element::F64 => {
            format!("let {name} = case.number({:?})?;", parameter.name)
        }
        Role::Setting => format!("let {name} = case.number({:?})? as {of};", parameter.name),
    }
}

fn is_two_dimensional(prototype: &Prototype) -> bool {
    pattern(r"(blockIdx|threadIdx)\s*\.\s*y").is_match(&prototype.code)
}

/// How many values the output may have, as Rust, the likeliest first.
pub fn lengths(prototype: &Prototype) -> Vec<&'static str> {
    let mut lengths = vec!["first.values.len()", "first.values.len().div_ceil(256)", "256", "1"];
    match () {
        () if prototype.takes_images() => lengths = vec!["first.bytes.len()"],
        () if prototype.with(&[Role::Both]).count() > 0 => lengths.truncate(1),
        // Totals start from zero, so too many of them would pass as well.
        () if prototype.code.contains("atomic") => lengths.reverse(),
        () => {}
    }
    lengths
}

/// `length` is one of [`lengths`].
pub fn host(prototype: &Prototype, length: &str) -> String {
    let (mut arguments, mut passed, mut inputs) = (String::new(), String::new(), 0);
    for parameter in &prototype.parameters {
        arguments += &format!("    {}\n", argument(prototype, parameter, inputs));
        let written = matches!(parameter.role, Role::Output | Role::Both);
        passed += &format!("    launch.arg(&{}{});\n", if written { "mut " } else { "" }, variable(parameter));
        inputs += usize::from(matches!(parameter.role, Role::Input | Role::Both));
    }
    let first = prototype.inputs().map(|input| rust_type(input.element)).take(1).collect::<String>();
    let output = prototype.with(&[Role::Output, Role::Both]);
    let (name, of): (String, String) = output.map(|output| (variable(output), rust_type(output.element))).unzip();
    let (kind, result, load) = match prototype.takes_images() {
        true => ("Image", "Image".into(), "image()".into()),
        false => ("Matrix", format!("Matrix<{of}>"), format!("matrix::<{first}>(0)")),
    };
    let (grid, block) = match is_two_dimensional(prototype) {
        true => ("(columns.div_ceil(16) as u32, rows.div_ceil(16) as u32, 1)", "(16, 16, 1)"),
        false => ("((columns * rows).div_ceil(256) as u32, 1, 1)", "(256, 1, 1)"),
    };
    let shared = if pattern(r"extern\s+__shared__").is_match(&prototype.code) { "256 * 8" } else { "0" };
    let len = match prototype.with(&[Role::Both]).count() {
        0 => format!("    // How many values the output has.\n    let len = {length};\n"),
        _ => String::new(),
    };
    let returned = match (prototype.takes_images(), prototype.has_rows() && length.ends_with(".len()")) {
        (true, _) => "first.with_bytes(values)",
        (false, true) => "Matrix { width: columns, height: rows, values }",
        (false, false) => "Matrix { width: values.len(), height: 1, values }",
    };
    let kernel = &prototype.name;
    format!(
        r#"//! Runs `{kernel}`: allocate, copy, launch, copy back.

use cudarc::driver::{{CudaContext, LaunchConfig, PushKernelArg}};
use grader_host::{{Case, {kind}, Result}};

fn run(case: &Case) -> Result<{result}> {{
    let first = case.{load}?;
    let (columns, rows) = (first.width, first.height);
{len}
    let context = CudaContext::new(0)?;
    let stream = context.default_stream();
    let kernel = context.load_module(case.kernel())?.load_function("{kernel}")?;

{arguments}
    let grid_dim = {grid};
    let config = LaunchConfig {{ grid_dim, block_dim: {block}, shared_mem_bytes: {shared} }};
    let mut launch = stream.launch_builder(&kernel);
{passed}    // SAFETY: the arguments are the kernel's parameters, in order.
    unsafe {{ launch.launch(config) }}?;
    stream.synchronize()?;

    let values = stream.clone_dtoh(&{name})?;
    Ok({returned})
}}

fn main() {{
    grader_host::run(run);
}}
"#
    )
}

/// Everything but the stages. `photograph` is a file in `inputs/`.
pub fn manifest(prototype: &Prototype, photograph: Option<&str>) -> String {
    let mut text = format!(
        "#:schema ../../.grader/schema/exercise.json\nformat = 1\ntitle = {}\neditable = [\"kernel.cu\"]\n",
        quoted(&prototype.name)
    );
    if prototype.with(&[Role::Output, Role::Both]).any(|output| output.element.is_float()) {
        text += "tolerance = { absolute = 1e-5, relative = 1e-4 }\n";
    }
    text += &format!("\n[[kernel]]\nname = {}\nparameters = [\n", quoted(&prototype.name));
    for parameter @ Parameter { name, element, is_const, .. } in &prototype.parameters {
        let passed = match (parameter.is_pointer(), element.is_float()) {
            (true, _) => format!("\"pointer\", size = 8{}", if *is_const { ", read_only = true" } else { "" }),
            (false, float) => format!("\"{}\", size = {}", if float { "float" } else { "integer" }, element.size()),
        };
        text += &format!("    {{ name = {}, type = {passed} }},\n", quoted(name));
    }
    text += "]\n";
    for Parameter { name, element, .. } in prototype.with(&[Role::Setting]) {
        let value = if element.is_float() { "2.5\nfloat = true" } else { "2" };
        text += &format!("\n[[parameter]]\nname = {}\ndefault = {value}\n", quoted(name));
    }

    let case =
        |name: &str, inputs: Vec<String>| format!("\n[[case]]\nname = \"{name}\"\ninputs = [{}]\n", inputs.join(", "));
    if let Some(file) = photograph.filter(|_| prototype.takes_images() && prototype.inputs().count() == 1) {
        text += &case("photograph", vec![format!("{{ file = {} }}", quoted(file))]);
    }
    let sizes: &[_] = match prototype.has_rows() || is_two_dimensional(prototype) {
        true => {
            &[("landscape", 83, 53), ("portrait", 37, 61), ("whole-blocks", 32, 32), ("wide", 1031, 17), ("one", 1, 1)]
        }
        false => &[("ragged", 1000, 1), ("whole-blocks", 1024, 1), ("large", 70001, 1), ("short", 7, 1), ("one", 1, 1)],
    };
    for (number, (name, width, height)) in sizes.iter().enumerate() {
        let input = |(position, input): (usize, &Parameter)| {
            let of = if prototype.takes_images() { "rgb".into() } else { rust_type(input.element) };
            let height = if *height > 1 { format!(", height = {height}") } else { String::new() };
            format!(
                "{{ generate = \"noise\", type = \"{of}\", width = {width}{height}, seed = {} }}",
                10 * number + position
            )
        };
        text += &case(name, prototype.inputs().enumerate().map(input).collect());
    }
    text
}

pub fn readme(name: &str, prototype: &Prototype) -> String {
    text!("new-readme", name, kernel = prototype.name) + "\n"
}
