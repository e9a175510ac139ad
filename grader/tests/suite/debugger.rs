//! `grader debug`, with real gdb and real cuda-gdb.

use crate::{Suite, add, add_on_both, kernels::with_kernel, pty::Terminal, support::*};

pub const GDB: Need = Need::Program("gdb");

pub fn needs(device: Device) -> &'static [Need] {
    if device == Device::Cpu { &[GDB] } else { &[Need::Gpu, NVCC, Need::Program("cuda-gdb")] }
}

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite, needs;
        debug_stops_in_the_thread_of_the_first_wrong_pixel,
        debug_stops_in_the_thread_that_a_checker_caught,
        debug_stops_at_the_entry_when_no_thread_wrote_the_pixel,
        debug_stops_in_a_later_launch,
        debug_stops_at_the_failing_line_of_the_host,
        debug_stops_in_a_whole_program,
        debug_stops_at_the_write_of_the_value_that_is_asked_for,
        debug_stops_at_the_faulty_access_of_a_loop,
        debug_settings_for_vs_code_run_the_kernel,
    );
    add!(suite, [GDB];
        next_stays_in_its_thread_across_a_barrier,
        the_cuda_command_goes_forwards_and_back,
        an_illegal_access_stops_the_debugger,
        ctrl_c_goes_to_the_debugger,
        wrong_wishes_are_explained,
        other_vs_code_entries_and_comments_are_kept,
    );
    add!(suite, [GDB, Need::Program("bash")]; the_tutorial_works_as_typed);
}

pub fn debug(lab: &Lab, words: &str, commands: &[&str]) -> Ran {
    let mut command = lab.command(&format!("debug {words} -- -nx -batch"));
    Ran::of(command.args(commands.iter().flat_map(|command| ["-ex", command])))
}

pub const WHO: &str = r#"printf "block %d thread %d\n", blockIdx.x, threadIdx.x"#;

fn debug_stops_in_the_thread_of_the_first_wrong_pixel(device: Device) {
    let lab = Lab::solved(device);
    let line = lab.edit(KERNEL, "sum[c] / count", "sum[c] / (count + (y > 250))");
    let ran = debug(&lab, "tp0", &[WHO, "print pixel", "print count", "cuda thread 50", "print x"]).exits(0);
    let ran = ran.says("writes pixel (0, 251)").says(&format!("kernel.cu:{line}")).says("cuda block B thread T");
    ran.says("block 442 thread 49\n$1 = 113201\n$2 = 15").says("$3 = 1\n");
}

fn debug_stops_in_the_thread_that_a_checker_caught(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(KERNEL, "offset >= size", "offset > size");
    debug(&lab, "tp0", &[WHO, "print offset"]).says("one past").says("block 17 thread 47\n$1 = 13197");
}

fn debug_stops_at_the_entry_when_no_thread_wrote_the_pixel(device: Device) {
    let ran = debug(&Lab::seeded(device, "third"), "tp0", &[WHO, "print width", "next", "next", "next", "print size"]);
    ran.says("No thread writes pixel (0, 100)").says("block 0 thread 0\n$1 = 451").says("$2 = 135300");
    let lab = Lab::solved(device);
    let first_line = format!("tp0 --block 442 --thread 49 --break {}", lab.line_of(KERNEL, "const int pixel"));
    debug(&lab, &first_line, &["next", "print pixel"]).says("$1 = 113201");
}

fn debug_stops_in_a_later_launch(device: Device) {
    let lab = Lab::solved(device);
    let after_one_pass = |level: u32| {
        let words = format!(
            "tp0 --case noise-3 --launch {level} --block 2 --thread 5 --break {}",
            lab.line_of(KERNEL, "out[offset")
        );
        let ran = debug(&lab, &words, &[WHO, "print sum[0] / count", "print (int)in[offset]"]).says("block 2 thread 5");
        ["$1 = ", "$2 = "].map(|label| ran.stdout.lines().find_map(|line| line.strip_prefix(label)).unwrap().to_owned())
    };
    assert_eq!(after_one_pass(1)[0], after_one_pass(2)[1]);
    debug(&lab, "tp0 --case noise-3 --pixel 4,9", &[WHO]).says("of the third launch").says("block 2 thread 5");
}

fn debug_stops_at_the_failing_line_of_the_host(device: Device) {
    let lab = Lab::seeded(device, "runtime");
    let line = lab.line_of(HOST, "launch.launch(");
    debug(&lab, "tp0", &["print config.block_dim"]).says(&format!("{line}\t        unsafe")).says("(256, 256, 1)");
}

fn debug_stops_in_a_whole_program(device: Device) {
    let lab = Lab::empty(device);
    lab.write(
        "my lab.cu",
        "template <class T> __global__ void fill(T* out, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i <= n) out[i] = STEP;
        }
        int main(int, char** words) { int* p; cudaMalloc(&p, 4 * atoi(words[1])); fill<<<4, 32>>>(p, atoi(words[1])); cudaDeviceSynchronize(); }",
    );
    debug(&lab, "my~lab.cu -DSTEP=2 --arg 100", &[WHO, "print i"]).says("block 3 thread 4\n$1 = 100");
    debug(&lab, "my~lab.cu -DSTEP=2 --arg 128 --block 1 --thread 2", &[WHO, "next", "print i"]).says("$1 = 34");
}

/// Two blocks of four threads go over `x` in a loop.
fn with_loop(device: Device, body: &str) -> Lab {
    let lab = Lab::empty(device);
    let program = "__global__ void k(const int* x, int* y) {
            for (int i = blockIdx.x * 4 + threadIdx.x; i < 40; i += 8) {
                BODY
            }
        }
        int main() {
            int h[40] = {}, *x, *y;
            cudaMalloc(&x, sizeof h), cudaMalloc(&y, sizeof h);
            cudaMemcpy(x, h, 120, cudaMemcpyHostToDevice);
            k<<<2, 4>>>(x, y);
            cudaMemcpy(h, y, sizeof h, cudaMemcpyDeviceToHost);
            cudaFree(x), cudaFree(y);
        }";
    lab.write("a.cu", program.replace("BODY", body));
    lab
}

fn debug_stops_at_the_write_of_the_value_that_is_asked_for(device: Device) {
    let lab = with_loop(device, "y[39 - i] = i;");
    let ran = debug(&lab, "a.cu --at 10", &[WHO, "print i"]).exits(0).says("writes element 10");
    ran.says("block 1 thread 1\n$1 = 29\n");
    debug(&lab, "a.cu --at 40", &[]).cannot_judge("outside", "count from 0");

    let lab = Lab::solved(device);
    let ran = debug(&lab, "tp0 --at 40,20", &[WHO, "print x", "print y"]).says("the case landscape");
    ran.says("block 6 thread 164\n$1 = 40\n$2 = 20");
}

fn debug_stops_at_the_faulty_access_of_a_loop(device: Device) {
    for (body, faulty, can_be_counted) in [
        ("y[i + 1] = i;", "block 1 thread 3\n$1 = 39\n", true),
        ("y[i] = x[i % 8] + x[i + 7];", "block 0 thread 1\n$1 = 33\n", true),
        ("y[i] = x[min(i, 30)];", "block 0 thread 0\n$1 = 32\n", true),
        ("if (i > 8) y[i + 1] = i;", "block 1 thread 3\n$1 = 39\n", false),
        ("y[i] = 100 / (i - 18);", "block 0 thread 2\n$1 = 18\n", false),
        ("assert(i != 21);", "block 1 thread 1\n$1 = 21\n", false),
    ] {
        let faulty = if device == Device::Cpu || can_be_counted { faulty } else { "first visit of the line" };
        let lab = with_loop(device, body);
        lab.write("a.cu", format!("#include <cassert>\n{}", lab.read("a.cu")));
        debug(&lab, "a.cu", &[WHO, "print i"]).says("a.cu:4").says(faulty);
    }
}

/// Does what the editor would: runs the task, and gives the configuration to the debugger.
fn debug_settings_for_vs_code_run_the_kernel(device: Device) {
    let lab = Lab::seeded(device, "third");
    lab.grader("debug tp0 --vscode").exits(0).says("launch.json");
    let entry = |file: &str, list: &str| {
        let text = lab.read(file).replace("${workspaceFolder}", lab.root.to_str().unwrap());
        serde_json::from_str::<serde_json::Value>(&text).unwrap()[list][0].clone()
    };
    let (launch, task) = (entry(".vscode/launch.json", "configurations"), entry(".vscode/tasks.json", "tasks"));
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    assert_eq!(launch["preLaunchTask"], task["label"]);
    lab.edit(KERNEL, "int count = 0;", "int count = 7;");
    Ran::of(lab.program(text(&task["command"])).args(task["args"].as_array().unwrap().iter().map(text))).exits(0);

    let (debugger, settings, arguments) = match text(&launch["type"]).as_str() {
        "cuda-gdb" => (text(&launch["debuggerPath"]), text(&launch["initCommands"][0]), text(&launch["args"])),
        _ => ("gdb".into(), text(&launch["setupCommands"][0]["text"]), format!("'{}'", text(&launch["args"][0]))),
    };
    assert_eq!(debugger.ends_with("cuda-gdb"), device == Device::Gpu);
    let place =
        format!("break -source '{}' -line {}", lab.path(KERNEL).display(), lab.line_of(KERNEL, "int count") + 1);
    let mut debugger = lab.program(debugger);
    debugger.args(["-nx", "-batch", &text(&launch["program"])]).current_dir(text(&launch["cwd"]));
    let commands = [settings, place, format!("run {arguments}"), "print count".into()];
    Ran::of(debugger.args(commands.iter().flat_map(|command| ["-ex", command]))).says("$1 = 7");
}

fn next_stays_in_its_thread_across_a_barrier() {
    let lab = with_kernel(Device::Cpu, "staged-store");
    let barrier = lab.line_of(KERNEL, "__syncthreads");
    let ahead = format!("break {}", barrier - 1);
    let commands =
        ["print/u staged[765]", &ahead, "next", WHO, "print/u staged[765]", "print gridDim.x", "info breakpoints"];
    let ran = debug(&lab, &format!("tp0 --block 500 --thread 7 --break {barrier}"), &commands).exits(0);
    let expected = image::open(lab.path("output_examples/tp0/cat-1.png")).unwrap().into_bytes()[500 * 768 + 765];
    let ran = ran.says("$1 = 254").says(&format!("block 500 thread 7\n$2 = {expected}\n$3 = 529"));
    ran.never_says("Breakpoint 1,").never_says("stop only if");
}

fn the_cuda_command_goes_forwards_and_back() {
    let lab = Lab::solved(Device::Cpu);
    let line = lab.line_of(KERNEL, "int count");
    let moves = [
        "cuda block 300 thread 9",
        "print pixel",
        "cuda block (2,0,0)",
        "print pixel",
        "cuda thread 256",
        "cuda block thread",
    ];
    let ran = debug(
        &lab,
        &format!("tp0 --block 5 --break {line}"),
        &[&moves[..], &["cuda block 528 thread 200", WHO]].concat(),
    );
    let ran = ran
        .says("$1 = 76809")
        .says("$2 = 521")
        .says("256 is outside (256, 1, 1)")
        .says("\nlaunch 0, block (2,0,0), thread (9,0,0)");
    ran.says("never reaches").says("block 528 thread 200\n");
}

fn an_illegal_access_stops_the_debugger() {
    let lab = with_kernel(Device::Cpu, "no-guard");
    debug(&lab, "tp0 --block 0", &["continue", WHO, "print pixel"])
        .says("CUDA exception")
        .says("block 17 thread 47\n$1 = 4399");
}

fn ctrl_c_goes_to_the_debugger() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let mut terminal = Terminal::run(lab.command("debug tp0 -- -nx"), 100);
    terminal
        .expect("(gdb) ")
        .send("\x03")
        .expect("Quit")
        .expect("(gdb) ")
        .send("print width\n")
        .expect("451")
        .send("quit\n")
        .finish();
    assert!(terminal.is_as_found());
}

fn wrong_wishes_are_explained() {
    let lab = Lab::solved(Device::Cpu);
    debug(&lab, "tp0 --case cat1", &[]).cannot_judge("no case `cat1`", "`cat-1`?");
    debug(&lab, "tp0 --pixel 451,0", &[]).cannot_judge("outside", "count from 0");
    debug(&lab, "tp0 --break 900", &[]).cannot_judge("a line of kernel.cu", "from 1 to 25");
    debug(&lab, "tp0 --block 529", &[]).says("never runs");
    debug(&Lab::starter(Device::Cpu), "tp0", &[]).exits(1).says("nothing to debug until it builds").says("sm75");
}

fn other_vs_code_entries_and_comments_are_kept() {
    let lab = Lab::empty(Device::Cpu);
    lab.write("a.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }");
    let own = "{\r\n  // mine\r\n  \"configurations\": [\r\n    { \"name\": \"own\" /* kept */ },\r\n  ],\r\n}";
    lab.write(".vscode/launch.json", own);
    lab.grader("debug a.cu --vscode").exits(0);
    lab.edit(".vscode/launch.json", "\"MIMode\"", "\"stopAtEntry\": true, \"MIMode\"");
    let once = lab.read(".vscode/launch.json");
    lab.grader("debug a.cu --vscode").exits(0);
    assert_eq!(lab.read(".vscode/launch.json"), once);
    assert!(
        ["// mine", "/* kept */", "\"own\"", "grader: a.cu (gdb)"].iter().all(|part| once.contains(part)),
        "{once}"
    );
    lab.write(".vscode/tasks.json", "{ \"tasks\": [");
    lab.grader("debug a.cu --vscode").cannot_judge("tasks.json is not as VS Code reads it", "move it away");
    assert_eq!(lab.read(".vscode/tasks.json"), "{ \"tasks\": [");
}

/// Types what follows each `(gdb) ` of the tutorial, and expects each `$N = ` that it shows.
fn the_tutorial_works_as_typed() {
    let (page, lab) = (read(repository().join("docs/debugging.md")), Lab::seeded(Device::Cpu, "third,half,passes"));
    let session = page.split("```console\n$ grader debug ").nth(1).unwrap().split("```").next().unwrap();
    let commands: Vec<_> = session.lines().filter_map(|line| line.strip_prefix("(gdb) ")).collect();
    let shown: Vec<_> = session.lines().filter(|line| line.starts_with('$')).collect();
    assert!(shown.len() >= 3);
    shown.iter().fold(debug(&lab, session.lines().next().unwrap(), &commands), |ran, line| ran.says(line));
}
