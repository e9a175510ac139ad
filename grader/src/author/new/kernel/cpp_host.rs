//! The `host.cu` that carries out a plan.

use super::{
    plan::{GRID_KEYS, Plan, SHARED_KEY, Start, size_keys},
    prototype::{Layout, Prototype, Value},
};
use grader_model::Element;

fn type_of(element: Element) -> &'static str {
    match element {
        Element::U8 => "unsigned char",
        Element::I32 => "int",
        Element::U32 => "unsigned",
        Element::I64 => "long long",
        Element::U64 => "unsigned long long",
        Element::F32 => "float",
        Element::F64 => "double",
    }
}

/// A variable of the host's that belongs to a value. No name that the kernel's file defines is likely to be one.
fn variable(prefix: &str, value: &Value, member: Option<&str>) -> String {
    format!(
        "{prefix}_{}{}",
        value.key(),
        member.map(|member| format!("_{}", member.replace('.', "_"))).unwrap_or_default()
    )
}

struct Host<'a> {
    prototype: &'a Prototype,
    plan: &'a Plan,
}

/// With `names_all`, even a lone output gets its name.
pub fn written(prototype: &Prototype, plan: &Plan, names_all: bool) -> String {
    let host = Host { prototype, plan };
    let is_lone = plan.has_one_output(prototype) && !names_all;
    let buffers = || prototype.buffers().map(|buffer| (buffer, &prototype.values[buffer]));
    let on_device = || buffers().filter(|(_, value)| !prototype.is_in_host(value));
    let parts = [
        buffers().map(|(buffer, value)| host.arrays(buffer, value)).collect::<Vec<_>>().concat(),
        on_device().flat_map(|(buffer, value)| host.upload(buffer, value)).collect(),
        host.call(),
        on_device().flat_map(|(buffer, value)| host.download(buffer, value)).collect(),
        host.result(is_lone),
    ];
    let paragraphs = parts
        .iter()
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.iter().map(|line| format!("    {line}\n")).collect::<String>());
    format!(
        "// Runs `{name}` on each case. The sizes are those under [sizes] in exercise.toml.

#include <grader_host.h>

#include \"kernel.cu\"

auto runOnGpu(const grader::Case& given) {{
{body}}}

int main(int argc, char** argv) {{ return grader::run(argc, argv, runOnGpu); }}
",
        name = prototype.name,
        body = paragraphs.collect::<Vec<_>>().join("\n"),
    )
}

impl Host<'_> {
    fn is_picture(&self, buffer: usize) -> bool {
        matches!(self.prototype.values[buffer].layout(), Some(Layout::Pixels(_) | Layout::Numbers(Element::U8)))
    }

    /// The vector that has a buffer's bytes in the host.
    fn storage(&self, buffer: usize, value: &Value) -> String {
        let name = variable("host", value, None);
        match value.layout() {
            Some(Layout::Members(_)) => name,
            _ if self.is_picture(buffer) => name + ".bytes",
            _ => name + ".values",
        }
    }

    /// Reads the buffer's inputs, or makes room for it in the host.
    fn arrays(&self, buffer: usize, value: &Value) -> Vec<String> {
        let (inputs, is_picture) = (self.plan.inputs(self.prototype), self.is_picture(buffer));
        let [width, height] = size_keys(value).map(|key| format!("given.integer(\"{key}\")"));
        let mut lines = Vec::new();
        for (member, element) in value.arrays() {
            let (name, of) = (variable("host", value, member), type_of(element));
            match inputs.iter().position(|input| input.buffer == buffer && input.member == member) {
                Some(position) if is_picture => lines.push(format!("grader::Image {name} = given.image({position});")),
                Some(position) => lines.push(format!("grader::Matrix<{of}> {name} = given.matrix<{of}>({position});")),
                None if is_picture => lines.extend([
                    format!(
                        "grader::Image {name} = {{{width}, {height}, {}, {{}}}};",
                        self.plan.channels(self.prototype, buffer)
                    ),
                    format!("{name}.bytes.resize(size_t({name}.width) * {name}.height * {name}.channels);"),
                ]),
                None => lines.extend([
                    format!("grader::Matrix<{of}> {name} = {{{width}, {height}, {{}}}};"),
                    format!("{name}.values.resize(size_t({name}.width) * {name}.height);"),
                ]),
            }
        }
        if let Some(Layout::Members(members)) = value.layout() {
            let (whole, first) =
                (variable("host", value, None), variable("host", value, members.first().map(|it| it.0.as_str())));
            lines.push(format!("std::vector<{}> {whole}({first}.values.size());", value.type_name));
            let fill = |(member, _): &(String, _)| {
                format!(
                    "for (size_t i = 0; i < {whole}.size(); i++) {whole}[i].{member} = {}.values[i];",
                    variable("host", value, Some(member))
                )
            };
            lines.extend(members.iter().filter(|_| self.plan.is_input(buffer)).map(fill));
        }
        lines
    }

    fn upload(&self, buffer: usize, value: &Value) -> Vec<String> {
        let (storage, device, size) =
            (self.storage(buffer, value), variable("device", value, None), variable("bytes", value, None));
        let fill = match self.plan.written.get(&buffer).map_or(Start::Input, |written| written.start) {
            Start::Input => {
                Some(format!("CUDA_CHECK(cudaMemcpy({device}, {storage}.data(), {size}, cudaMemcpyHostToDevice));"))
            }
            Start::Zeros => Some(format!("CUDA_CHECK(cudaMemset({device}, 0, {size}));")),
            Start::Unset => None,
        };
        let lines = [
            format!("const size_t {size} = {storage}.size() * sizeof {storage}[0];"),
            format!("{}* {device};", value.type_name),
            format!("CUDA_CHECK(cudaMalloc(&{device}, {size}));"),
        ];
        lines.into_iter().chain(fill).collect()
    }

    fn argument(&self, index: usize, value: &Value) -> String {
        match value.number() {
            Some(_) => format!("static_cast<{}>(given.number(\"{}\"))", value.type_name, value.key()),
            None if self.prototype.is_in_host(value) => {
                format!("reinterpret_cast<{}*>({}.data())", value.type_name, self.storage(index, value))
            }
            None => variable("device", value, None),
        }
    }

    fn call(&self) -> Vec<String> {
        let (Prototype { name, template_arguments, values, .. }, mut lines) = (self.prototype, Vec::new());
        let mut arguments = Vec::new();
        for (parameter, struct_type) in &self.prototype.parameters {
            let own = values.iter().enumerate().filter(|(_, value)| value.path.split('.').next() == Some(parameter));
            let name = format!("the_{parameter}");
            lines.extend(struct_type.iter().map(|struct_type| format!("{struct_type} {name} = {{}};")));
            for (index, value) in own {
                let declared = if struct_type.is_some() { "" } else { "const auto " };
                lines.push(format!("{declared}the_{} = {};", value.path, self.argument(index, value)));
            }
            arguments.push(name);
        }
        let mut configuration = String::new();
        if self.prototype.is_kernel {
            let [grid_x, grid_y, block_x, block_y] = GRID_KEYS.map(|key| format!("given.integer(\"{key}\")"));
            lines.extend([
                format!("const dim3 grid({grid_x}, {grid_y});"),
                format!("const dim3 block({block_x}, {block_y});"),
            ]);
            let shared = if super::has_dynamic_shared(self.prototype) {
                format!(", given.integer(\"{SHARED_KEY}\")")
            } else {
                String::new()
            };
            configuration = format!("<<<grid, block{shared}>>>");
        }
        let kept =
            self.prototype.result.map(|element| format!("const {} returned = ", type_of(element))).unwrap_or_default();
        lines.push(format!("{kept}{name}{template_arguments}{configuration}({});", arguments.join(", ")));
        lines.extend(["CUDA_CHECK(cudaGetLastError());", "CUDA_CHECK(cudaDeviceSynchronize());"].map(String::from));
        lines
    }

    fn download(&self, buffer: usize, value: &Value) -> Vec<String> {
        let (storage, device, size) =
            (self.storage(buffer, value), variable("device", value, None), variable("bytes", value, None));
        let copy = format!("CUDA_CHECK(cudaMemcpy({storage}.data(), {device}, {size}, cudaMemcpyDeviceToHost));");
        self.plan
            .written
            .contains_key(&buffer)
            .then_some(copy)
            .into_iter()
            .chain([format!("CUDA_CHECK(cudaFree({device}));")])
            .collect()
    }

    fn result(&self, is_lone: bool) -> Vec<String> {
        let mut lines = vec!["grader::Outputs outputs;".to_owned()];
        for (buffer, member, _) in self.plan.outputs(self.prototype) {
            let value = &self.prototype.values[buffer];
            let (whole, array) = (variable("host", value, None), variable("host", value, member));
            if is_lone {
                return vec![format!("return {array};")];
            }
            lines.extend(member.map(|member| {
                format!("for (size_t i = 0; i < {whole}.size(); i++) {array}.values[i] = {whole}[i].{member};")
            }));
            lines.push(format!("outputs.add(\"{}\", {array});", value.array_name(member)));
        }
        lines.extend(
            self.prototype
                .result
                .map(|element| format!("outputs.add(\"result\", std::vector<{}>{{returned}});", type_of(element))),
        );
        lines.push("return outputs;".into());
        lines
    }
}
