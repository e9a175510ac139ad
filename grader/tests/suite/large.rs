//! Launches that are large enough for several workers get the report that one worker gives without any shortcut.

use crate::{Suite, add, add_exhaustive, support::*};

/// Each is the end of a kernel of 600 blocks, with what it must get. `late` holds in one thread of block 500.
const ENDINGS: [(&str, &str, &str); 16] = [
    ("clean", "out[i] = sum;", "pass"),
    ("in-place", "for (int k = 0; k < 4; k++) in[i] += sum;", "pass"),
    ("float-atomics", "if (t == 0) out[i] = atomicAdd(total, 1.0f / (1 + blockIdx.x % 7));", "pass"),
    ("many-atomics", "out[i] = atomicAdd(total, 0.1f);", "pass"),
    ("printing", r#"if (t == 0) printf("%d ", blockIdx.x);"#, "pass"),
    ("same-value", "out[t] = 1;", "pass"),
    ("not-finite", "out[i] = 1 / (i >= 500 * 64 ? sum - sum : sum);", "pass"),
    ("race-across-blocks", "out[late ? 7 : i] = i;", "race"),
    ("read-across-blocks", "out[i] = sum; if (late) out[i] += out[7];", "race"),
    ("race-behind-a-window", "for (int k = 0; k < 4; k++) in[i] += sum; if (late) out[i] = in[i - 1];", "race"),
    ("race-in-a-read-tile", "if (late) tile[0] = 2;", "race"),
    ("race-after-a-barrier", "__syncthreads(); out[i] = tile[0]; if (late) tile[0] = 2;", "race"),
    ("unwritten", "if (i >= 500 * 64) in[i] = out[i];", "uninitialized-read"),
    ("overrun", "out[i >= 500 * 64 ? 2 * i : i] = sum;", "out-of-bounds"),
    ("endless", "while (blockIdx.x / 2 == 250) {}", "timeout"),
    ("race-before-an-endless-block", "if (late) { linger(); tile[0] = 2; } while (blockIdx.x == 501) {}", "race"),
];

const PROGRAM: &str = r#"__device__ void linger() { for (int k = 0; k < 5000000; k++) {} }
__global__ void k(float* in, float* out, float* total) {
    __shared__ float tile[64];
    const int t = threadIdx.x, i = 64 * blockIdx.x + t;
    const bool late = i == 500 * 64 + 9;
    tile[t] = in[i] + 1;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 64; k++) sum += tile[k];
    ENDING
}
int main() {
    static float bytes[600 * 64];
    float *in, *out, *total;
    cudaMalloc(&in, sizeof bytes), cudaMalloc(&out, sizeof bytes), cudaMalloc(&total, 4);
    cudaMemset(in, 0, sizeof bytes), cudaMemset(total, 0, 4);
    k<<<600, 64>>>(in, out, total);
    for (float* buffer : {in, out}) {
        unsigned digest = 0;
        cudaMemcpy(bytes, buffer, sizeof bytes, cudaMemcpyDeviceToHost);
        for (float& value : bytes) digest = 31 * digest + *(unsigned*)&value;
        printf("%x ", digest);
    }
}
"#;

pub fn tests(suite: &mut Suite) {
    for (name, ending, kind) in ENDINGS {
        suite.add(format!("large::the_report_is_that_of_one_worker::{name}"), &[], move || is_the_same(ending, kind));
    }
    add_exhaustive!(suite, []; memory_past_the_limit_is_refused);
    add!(suite, []; only_launches_with_new_faults_are_reported, a_launch_that_cannot_end_in_time_is_given_up);
}

fn is_the_same(ending: &str, kind: &str) {
    let lab = Lab::empty(Device::Cpu);
    lab.write("a.cu", PROGRAM.replace("ENDING", ending));
    let limit = if ending.contains("while") { "--time-limit 3" } else { "" };
    let exec = || lab.command(&format!("exec a.cu --json {limit}"));
    let [quick, plain] = [&mut exec(), exec().env("GRADER_NO_SHORTCUTS", "1")].map(|command| Ran::of(command).report());
    for key in ["stdout", "findings", "remarks"] {
        assert_eq!(quick.0[key], plain.0[key], "{key}");
    }
    quick.is(kind);
}

/// The program prints the launch of each fault in its own file of events.
fn only_launches_with_new_faults_are_reported() {
    let lab = Lab::empty(Device::Cpu);
    let program = r#"__global__ void k(int* x, int turn) {
            if (threadIdx.x == 0) x[0] = turn; else x[1] = x[0];
            if (turn == 300 && threadIdx.x == 0) x[2] = x[3];
        }
        int main() {
            int* x, launch;
            cudaMalloc(&x, 16);
            for (int turn = 0; turn < 500; turn++) k<<<1, 2>>>(x, turn);
            cudaFree(x);
            FILE* events = fopen(getenv("GRADER_EVENTS"), "r");
            for (char line[4096]; fgets(line, sizeof line, events);)
                if (sscanf(line, "{\"Fault\":{\"launch\":%d", &launch) == 1) printf("%d ", launch);
        }"#;
    lab.write("a.cu", program);
    assert_eq!(lab.grader("exec a.cu --json").report().is("race").at("a.cu", 2).0["stdout"], "0 300 300 ");
}

/// Its launch would take hours, and the limit is five minutes.
fn a_launch_that_cannot_end_in_time_is_given_up() {
    let lab = Lab::empty(Device::Cpu);
    let program = "__device__ int last;
        __global__ void k() { for (int k = 0; k < 10000; k++) {} MISTAKE }
        int main() { k<<<1 << 30, 32>>>(); cudaDeviceSynchronize(); }";
    lab.write("a.cu", program.replace("MISTAKE", ""));
    lab.grader("exec a.cu").exits(2).says("Checking launch 1:").says("cannot end within 300 s").says("nothing found");
    lab.write("a.cu", program.replace("MISTAKE", "last = threadIdx.x;"));
    lab.grader("exec a.cu").exits(2).says("race").says("there may be more to find").says("not finished");
    let report = lab.grader("exec a.cu --json").exits(2).json();
    assert_eq!([&report["verdict"], &report["findings"][0]["kind"]], ["error", "race"]);
}

/// It fills 8 GiB of this machine's memory.
fn memory_past_the_limit_is_refused() {
    let lab = Lab::empty(Device::Cpu);
    let program = "int main() {
        char* d;
        cudaMalloc(&d, 3ull << 30), cudaMemset(d, 1, 3ull << 30);
        for (int k = 0; k < 60; k++) memset(malloc(100 << 20), 1, 100 << 20);
        for (volatile int k = 0; k < 1000000000; k += 1) {}
    }";
    lab.write("a.cu", program);
    lab.grader("exec a.cu").cannot_judge("more than 8 GiB", "smaller input");
}
