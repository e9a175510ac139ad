//! An exercise over arrays, made of data alone.

use crate::{Suite, add, support::*};

pub fn tests(suite: &mut Suite) {
    add!(suite, []; patterns_in_an_array_are_named, a_total_that_is_too_low_is_named);
}

const KERNEL: &str = "exercises/sums/kernel.cu";

/// `body` may use `i`, `n`, `in` and `out`, which holds `outputs` zeros.
fn lab(outputs: &str, body: &str) -> Lab {
    let lab = Lab::empty(Device::Cpu);
    let case =
        |len| format!("[[case]]\nname = 'n-{len}'\ninputs = [{{ generate = 'noise', type = 'f32', width = {len} }}]\n");
    let cases = [1000, 512, 1024].map(case).concat();
    let manifest = format!("format = 1\ntitle = ''\neditable = ['kernel.cu']\ntolerance.relative = 1e-4\n{cases}");
    lab.write("exercises/sums/exercise.toml", manifest);
    let host = r#"use cudarc::driver::*;
        fn main() {
            grader_host::run(|case| {
                let values = case.array::<f32>(0)?;
                let (n, context) = (values.len(), CudaContext::new(0)?);
                let (stream, kernel) = (context.default_stream(), context.load_module(case.kernel())?.load_function("k")?);
                let (input, mut output, len) = (stream.clone_htod(&values)?, stream.alloc_zeros::<f32>(OUTPUTS)?, n as i32);
                let config = LaunchConfig { grid_dim: (4, 1, 1), block_dim: (256, 1, 1), shared_mem_bytes: 0 };
                unsafe { stream.launch_builder(&kernel).arg(&input).arg(&mut output).arg(&len).launch(config) }?;
                Ok(stream.clone_dtoh(&output)?)
            });
        }"#;
    lab.write("exercises/sums/host.rs", host.replace("OUTPUTS", outputs));
    let head = "extern \"C\" __global__ void k(const float* in, float* out, int n)";
    let kernel = format!("{head} {{\n int i = blockIdx.x * 256 + threadIdx.x;\n if (i < n) {body};\n}}\n");
    [KERNEL, "solutions/sums/kernel.cu"].iter().for_each(|file| lab.write(file, &kernel));
    lab.grader("bless").exits(0);
    lab.grader("check").exits(0);
    lab
}

fn broken(lab: &Lab, old: &str, new: &str) -> Report {
    lab.write(KERNEL, lab.read("solutions/sums/kernel.cu"));
    lab.edit(KERNEL, old, new);
    lab.grader("check --json").report()
}

fn patterns_in_an_array_are_named() {
    let lab = lab("n", "out[i] = 2 * in[i] + 1");
    broken(&lab, "i < n", "i < n / 4").is("partial-coverage").says("the first 250 of 1,000");
    broken(&lab, "i < n", "i < n && i % 2 == 0").is("partial-coverage").says("every second element");
    broken(&lab, "i < n", "i < n / 256 * 256").says("last partial block").says("not a multiple of 256");
    broken(&lab, "in[i]", "in[max(i - 1, 0)]").is("shift").says("1 element too late");
    broken(&lab, "in[i]", "in[n - 1 - i]").is("flip").says("reverse order");
    broken(&lab, "2 * in[i] + 1", "in[i] + 0.5f").is("brightness").says("0.5 times");
    broken(&lab, "2 * in[i] + 1", "sinf(1000 * in[i])").is("mismatch").says("element 0");
}

fn a_total_that_is_too_low_is_named() {
    let lab = lab("1", "atomicAdd(out, in[i])");
    broken(&lab, "i < n", "i < n / 256 * 256").is("low-total").says("the total is too low");
    broken(&lab, "atomicAdd(out, in[i])", "*out += in[i]").is("race");
}
