//! With every shortcut of the checkers off, generated kernels get the same findings and compute the same bytes.

use crate::{Suite, add, support::*};
use std::fmt::Write;

const NO_SHORTCUTS: &str = "GRADER_NO_SHORTCUTS";
const SEEDS: u64 = 3;
/// Compiling takes most of the time, so one program holds many kernels.
const KERNELS: usize = 150;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; no_shortcut_changes_what_a_random_kernel_gets, the_switch_for_shortcuts_reaches_the_device,
        a_rollback_repeats_no_printing_however_long);
}

/// SplitMix64, so that a seed gives the same program on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Each buffer has room for one `int4` for each of the 128 threads. `large` has many pages.
const PRELUDE: &str = "#include <unistd.h>
constexpr int BYTES = 2048, LARGE = 1 << 17;
__device__ int4 table[BYTES / 16];
template <class T> __device__ T filled(int byte) { T value; memset(&value, byte, sizeof value); return value; }
template <class T> __device__ int first_byte(T value) { return *(unsigned char*)&value; }
#define KERNEL(name) __global__ void name(char* a, char* b, char* fresh, char* pinned, char* large)
#define LOCALS __shared__ int4 tile[BYTES / 16]; const int t = threadIdx.x, i = 64 * blockIdx.x + t; int sum = i;
";

/// Resetting the device lets a kernel run after one that has faulted. A report shows only a few findings, and takes
/// long to word hundreds. So the program prints all the faults in its events file, and leaves only the first few there.
const MAIN: &str = r#"int main() {
    static char bytes[LARGE];
    for (auto kernel : kernels) {
        char *a, *b, *fresh, *pinned, *large;
        cudaMalloc(&a, BYTES), cudaMalloc(&b, BYTES), cudaMalloc(&fresh, BYTES), cudaMalloc(&large, LARGE);
        cudaMallocManaged(&pinned, BYTES);
        cudaMemset(a, 1, BYTES), cudaMemset(b, 2, BYTES), cudaMemset(large, 3, LARGE);
        kernel<<<2, 64>>>(a, b, fresh, pinned, large);
        printf("status %d, digests", cudaDeviceSynchronize());
        for (char* buffer : {a, b, fresh, pinned, large, (char*)table}) {
            unsigned digest = 0;
            if (cudaMemcpy(bytes, buffer, BYTES, cudaMemcpyDefault) == cudaSuccess)
                for (int at = 0; at < BYTES; at++) digest = 31 * digest + bytes[at];
            printf(" %x", digest);
        }
        printf("\n");
        cudaDeviceReset();
    }
    FILE* events = fopen(getenv("GRADER_EVENTS"), "r");
    long kept = 0;
    for (int faults = 0; fgets(bytes, sizeof bytes, events);) {
        if (strstr(bytes, "\"Fault\"") || strstr(bytes, "\"Worked\"")) fputs(bytes, stdout);
        if (strstr(bytes, "\"Fault\"") && faults++ < 5) kept = ftell(events);
    }
    return truncate(getenv("GRADER_EVENTS"), kept);
}
"#;

fn random_statement(random: &mut Random, buffers: &[&str]) -> String {
    let element = |random: &mut Random, kind: &str| {
        let index = random.pick(&["i", "i", "i", "t", "0", "i ^ 1", "127 - i", "i / 2"]);
        format!("(({kind}*){})[{index}]", random.pick(buffers))
    };
    let kind = random.pick(&["int", "int", "int", "char", "short", "uchar3", "int4"]);
    let guard = random.pick(&["", "", "", "if (t == 0) ", "if (i == 127) ", "if (t % 2) "]);
    let byte = random.pick(&["1", "i", "sum"]);
    let (value, other, word) = (element(random, kind), element(random, kind), element(random, "int"));
    let buffer = random.pick(buffers);
    match random.below(40) {
        0..12 => format!("{guard}sum += first_byte({value});"),
        12..19 => format!("{guard}{value} = filled<{kind}>({byte});"),
        19..22 => format!("{guard}{value} = {other};"),
        22..25 => format!("{guard}sum += atomicAdd(&{word}, 1);"),
        25..27 => format!("if ({word} < sum + first_byte({value}) + first_byte({other})) atomicMax(&{word}, sum);"),
        27 => format!("{guard}sum += *(volatile int*)&{word};"),
        28 => format!("{guard}*(volatile int*)&{word} = {byte};"),
        29..33 => "__syncthreads();".into(),
        33 => format!("{guard}__syncthreads();"),
        34 => "sum += __shfl_xor_sync(~0u, sum, 1);".into(),
        35 => "__threadfence();".into(),
        36 => r#"if (t == 0) printf("%d ", sum);"#.into(),
        // Only the last thread goes wrong, long after a window on its buffer may have opened.
        37 => format!("sum += first_byte((({kind}*){buffer})[i == 127 ? BYTES / sizeof({kind}) : i]);"),
        38 => format!("sum += *(int*)((char*){buffer} + 4 * i + (i == 127));"),
        _ => "__syncwarp();".into(),
    }
}

fn random_program(random: &mut Random) -> String {
    let mut text = PRELUDE.to_owned();
    for number in 0..KERNELS {
        // A few buffers for each kernel make accesses collide more than free choice would.
        let all = ["a", "a", "b", "b", "fresh", "pinned", "large", "table", "tile"];
        let buffers: Vec<_> = (0..1 + random.below(3)).map(|_| random.pick(&all)).collect();
        writeln!(text, "KERNEL(kernel{number}) {{ LOCALS").unwrap();
        for _ in 0..2 + random.below(6) {
            writeln!(text, "    {}", random_statement(random, &buffers)).unwrap();
        }
        text += "}\n";
    }
    let names: Vec<_> = (0..KERNELS).map(|number| format!("kernel{number}")).collect();
    format!("{text}decltype(kernel0)* kernels[] = {{{}}};\n{MAIN}", names.join(", "))
}

/// What a program prints with the shortcuts, and without them. A JSON report would keep only the start of it.
fn both_outputs(program: &str) -> [String; 2] {
    let lab = Lab::empty(Device::Cpu);
    lab.write("a.cu", program);
    let exec = || lab.command("exec a.cu --device cpu");
    [Ran::of(exec().env_remove(NO_SHORTCUTS)).stdout, Ran::of(exec().env(NO_SHORTCUTS, "1")).stdout]
}

fn no_shortcut_changes_what_a_random_kernel_gets() {
    for seed in 0..SEEDS {
        let program = random_program(&mut Random(seed));
        let [printed, expected] = both_outputs(&program);
        for (line, expected) in printed.lines().zip(expected.lines()) {
            assert!(line == expected, "{program}\nseed {seed}\nwith shortcuts: {line}\nwithout them:   {expected}");
        }
        assert_eq!(printed.lines().count(), expected.lines().count(), "seed {seed}");
        // The comparison proves something only while every kernel runs, and the kernels reach each checker.
        assert_eq!(printed.matches("status ").count(), KERNELS, "seed {seed}: {printed}");
        for problem in ["Race", "Uninitialized", "OutOfBounds", "Misaligned", "Worked"] {
            assert!(printed.contains(problem), "seed {seed} gives no {problem}");
        }
    }
}

/// A system call cannot be undone, so it shows that a write after a read has had the launch start again.
fn the_switch_for_shortcuts_reaches_the_device() {
    let program = r#"#include <unistd.h>
        __device__ int value;
        __global__ void add() { const int old = value; write(1, ".", 1); value = old + 1; }
        int main() { add<<<1, 1>>>(); cudaDeviceSynchronize(); }"#;
    assert_eq!(both_outputs(program), ["..", "."]);
}

/// The device passes on a megabyte of output before the last thread's write rolls the launch back.
fn a_rollback_repeats_no_printing_however_long() {
    let program = r#"__global__ void k(int* values) {
            printf("%3999d\n", values[threadIdx.x] + threadIdx.x);
            if (threadIdx.x == 299) values[299] = 1;
        }
        int main() { int* values; cudaMalloc(&values, 1200); cudaMemset(values, 0, 1200); k<<<1, 300>>>(values); cudaFree(values); }"#;
    let lab = Lab::empty(Device::Cpu);
    lab.write("a.cu", program);
    // A JSON report keeps only the start of the output.
    let printed = Ran::of(lab.command("exec a.cu --device cpu").env_remove(NO_SHORTCUTS)).stdout;
    let numbers: Vec<u32> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(numbers, Vec::from_iter(0..300));
}
