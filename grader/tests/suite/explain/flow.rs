//! Which inputs reach a value, in each way that a kernel can move one.

use super::{elements, story};
use crate::{Suite, support::*};

/// `in` holds 64 floats. Each kernel has one block of 32 threads, and the value asked for is `out[5]`.
const PROGRAM: &str = r#"#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/cub.cuh>
#include <cuda_fp16.h>
#include <vector>
struct Big { float v[80]; };
struct Pair { float a, b; };
__constant__ float weights[4];
__device__ Pair swap(Pair p) { return {p.b, p.a}; }
__device__ float ninth(float, float, float, float, float, float, float, float, float i) { return i; }
__device__ int seventh(int, int, int, int, int, int, int g, int) { return g; }
__device__ float total(const float* x, int n) { return n == 0 ? 0 : x[0] + total(x + 1, n - 1); }
__global__ void k(const float* in, float* out) {
    __shared__ float tile[32];
    const int t = threadIdx.x;
    BODY
}
int main() {
    std::vector<float> h(64);
    for (int i = 0; i < 64; i++) h[i] = i + 1;
    float *in, *out;
    cudaMalloc(&in, 256), cudaMalloc(&out, 128), cudaMemset(out, 0, 128);
    cudaMemcpy(in, h.data(), 256, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(weights, &h[9], 16);
    k<<<1, 32>>>(in, out);
    cudaMemcpy(h.data(), out, 128, cudaMemcpyDeviceToHost);
    cudaFree(in), cudaFree(out);
}"#;

/// A kernel's body, and the elements that reach the value. A question mark follows one that is only tested.
const WAYS: [(&str, &str); 26] = [
    ("float unused = in[t + 1]; out[t] = in[t];", "in[5]"),
    ("float a = in[t], b = in[t + 1]; tile[t] = b; a = in[t + 2]; out[t] = a;", "in[7]"),
    ("for (int i = t % 2; i < 32 && t < 2; i += 2) out[i] = in[i] * in[i + 32];", "in[5] in[37]"),
    ("tile[t] = in[t]; __syncthreads(); out[t] = tile[31 - t];", "in[26]"),
    ("out[t] = __shfl_down_sync(~0u, in[t], 3);", "in[8]"),
    ("out[t] = __shfl_up_sync(~0u, in[t], 9);", "in[5]"),
    (
        "float v = in[t]; for (int d = 1; d < 4; d *= 2) v += __shfl_xor_sync(~0u, v, d); out[t] = v;",
        "in[4] in[5] in[6] in[7]",
    ),
    (
        "namespace cg = cooperative_groups; auto g = cg::tiled_partition<2>(cg::this_thread_block()); out[t] = cg::reduce(g, in[t], cg::plus<float>());",
        "in[4] in[5]",
    ),
    ("if (t < 3) atomicAdd(&out[5], in[2 * t]);", "in[0] in[2] in[4]"),
    (
        "tile[t] = 0; __syncthreads(); atomicAdd(&tile[t / 2], in[t]); __syncthreads(); out[t] = tile[t];",
        "in[10] in[11]",
    ),
    ("float other = sqrtf(in[t + 9]); out[t] = fmaxf(sqrtf(expf(in[t] / 9)), in[0]); tile[t] = other;", "in[0] in[5]"),
    ("int a = in[t] + in[t + 1]; tile[t] = a; out[t] = max(t, (int)in[t + 2]);", "in[7]"),
    ("float s, c; sincosf(in[t], &s, &c); out[t] = c;", "in[5]"),
    ("out[t] = swap({in[t], in[t + 1]}).a;", "in[6]"),
    ("out[t] = ((const float4*)in)[t / 4].z;", "in[6]"),
    ("float2 v = make_float2(in[t], in[t + 1]); out[t] = v.y;", "in[6]"),
    ("Big b = {}; b.v[70] = in[t]; b.v[71] = in[t + 1]; Big c = b; out[t] = c.v[71];", "in[6]"),
    (
        "out[t] = ninth(in[0], 0, 0, 0, 0, 0, 0, in[1], in[t]) + seventh(in[2], 0, 0, 0, 0, 0, in[3], in[4]);",
        "in[3] in[5]",
    ),
    ("out[t] = total(in + t, 3);", "in[5] in[6] in[7]"),
    ("out[t] = in[(int)in[t] + 10];", "in[5] in[16]"),
    ("if (in[t] > 2) out[t] = in[t + 1];", "in[5]? in[6]"),
    ("unsigned p = (unsigned char)in[t] | (unsigned char)in[t + 1] << 8; out[t] = p >> 8 & 255;", "in[6]"),
    ("double d = in[t]; long long n = d * 3; out[t] = n / 2 + weights[t % 4];", "in[5] weights[1]"),
    ("float v[2]; memcpy(v, in + t, sizeof v); out[t] = v[1];", "in[6]"),
    ("half a = in[t], b = in[t + 1]; tile[t] = b; out[t] = a * half(in[0]);", "in[0] in[5]"),
    (
        "cub::WarpScan<float, 4>::TempStorage none; cub::WarpScan<float, 4>(none).InclusiveSum(in[t], out[t]);",
        "in[4] in[5]",
    ),
];

pub fn tests(suite: &mut Suite) {
    for compiler in ["g++", "g++-11", "clang++"] {
        for (way, (body, expected)) in WAYS.into_iter().enumerate() {
            let is_sample =
                compiler == "g++" && [1, 6, 9, 13, 20, 24].contains(&way) || compiler == "clang++" && way == 16;
            suite.add_one_of_many(
                is_sample,
                format!("explain::flow::{compiler}::{way}"),
                &[Need::Program(compiler)],
                move || reaches(Lab::empty(Device::Cpu).with("CXX", compiler), body, expected),
            );
        }
    }
    suite.add("explain::flow::through_the_host_and_through_managed_memory", &[], through_the_host);
    suite.add("explain::flow::from_data_that_is_made_on_the_device", &[], from_data_that_is_made_on_the_device);
}

fn reaches(lab: Lab, body: &str, expected: &str) {
    lab.write("a.cu", PROGRAM.replace("BODY", body));
    let told = story(&lab, "a.cu --at 5");
    let shown = |it: &serde_json::Value| elements(&[it.clone()].into()) + if it["tested"] == true { "?" } else { "" };
    let reads: Vec<_> = told["reads"].as_array().unwrap().iter().map(shown).collect();
    assert_eq!(reads.join(" "), expected, "{body}");
}

fn through_the_host() {
    let lab = Lab::empty(Device::Cpu);
    let program = "__global__ void shift(const int* from, int* to) { to[threadIdx.x] = from[(threadIdx.x + 1) % 8]; }
        int main() {
            int h[8], *a, *b, *c;
            cudaMallocManaged(&a, 32), cudaMalloc(&b, 32), cudaMalloc(&c, 32);
            for (int i = 0; i < 8; i++) a[i] = i + 1;
            shift<<<1, 8>>>(a, b);
            cudaMemcpy(h, b, 32, cudaMemcpyDeviceToHost);
            cudaMemcpy(c, h, 32, cudaMemcpyHostToDevice);
            cudaMemcpy(b, c + 2, 24, cudaMemcpyDeviceToDevice);
            shift<<<1, 8>>>(b, a);
            cudaDeviceSynchronize();
            cudaFree(a), cudaFree(b), cudaFree(c);
        }";
    lab.write("a.cu", program);
    let told = story(&lab, "a.cu --at 1");
    assert_eq!((elements(&told["reads"]), told["value"].as_f64()), ("from[5]".into(), Some(6.0)));
}

fn from_data_that_is_made_on_the_device() {
    let lab = Lab::empty(Device::Cpu);
    let program = "__global__ void fill(int* x) { x[threadIdx.x] = threadIdx.x; }
        __global__ void add(const int* x, int* sums) { for (int k = 0; k < STEPS; k++) sums[blockIdx.x] += x[(blockIdx.x + k) % 8]; }
        int main() {
            int *x, *sums, h[4];
            cudaMalloc(&x, 32), cudaMalloc(&sums, 16), cudaMemset(sums, 0, 16);
            START;
            add<<<4, 1>>>(x, sums);
            cudaMemcpy(h, sums, 16, cudaMemcpyDeviceToHost);
            cudaFree(x), cudaFree(sums);
        }";
    for (start, reads) in [("cudaMemset(x, 1, 32)", "x[2] x[3] x[4]"), ("fill<<<1, 8>>>(x)", "x[2] x[3] x[4]")] {
        lab.write("a.cu", program.replace("START", start).replace("STEPS", "3"));
        let told = story(&lab, "a.cu --at 2");
        assert_eq!((elements(&told["reads"]).as_str(), &told["complete"]), (reads, &true.into()), "{start}");
    }
    lab.write("a.cu", program.replace("START", "cudaMemset(x, 0, 32)").replace("STEPS", "5000000"));
    lab.grader("explain a.cu").exits(0).says("more accesses than a trace can hold");
}
