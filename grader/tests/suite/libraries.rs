//! How the CPU device's libraries are found and built. `tests/programs/` has what they compute.

use crate::{Suite, add, support::*};

pub fn tests(suite: &mut Suite) {
    add!(suite, []; thrust_without_its_headers_says_how_to_get_them, explain_says_that_a_library_wrote_a_value);
    add!(suite, [Need::Program("cargo")]; a_rust_hosts_kernel_can_use_halves_and_random_numbers);
    add!(suite, [Need::Thrust]; a_part_of_libcuxx_that_needs_a_gpu_is_named, the_systems_thrust_is_read_through_the_wrappers);
    add!(suite, [NVCC]; a_library_needs_no_flag_and_no_whole_toolkit);
}

const SORT: &str = "#include <thrust/device_vector.h>\n#include <cub/cub.cuh>\n#include <thrust/sort.h>
    int main() { thrust::device_vector<int> v(3, 7); v[2] = 1; thrust::sort(v.begin(), v.end()); printf(\"%d\", int(v[0])); }";

const SCALE: &str = "#include <cublas_v2.h>
    int main() {
        float h[2] = {1, 2}, *x, three = 3;
        cudaMalloc(&x, 8), cudaMemcpy(x, h, 8, cudaMemcpyHostToDevice);
        cublasHandle_t blas;
        cublasCreate(&blas), cublasSscal(blas, 2, &three, x, 1), cublasDestroy(blas);
        cudaMemcpy(h, x, 8, cudaMemcpyDeviceToHost), cudaFree(x);
        return h[1] != 6;
    }";

fn thrust_without_its_headers_says_how_to_get_them() {
    let lab = Lab::empty(Device::Cpu).with("GRADER_CCCL", "nowhere");
    lab.write("a.cu", SORT);
    lab.grader("exec a.cu").cannot_judge("a.cu:1 needs NVIDIA's headers", "apt install libthrust-dev");
    lab.grader("doctor").says("cannot run programs that use Thrust");
}

fn a_part_of_libcuxx_that_needs_a_gpu_is_named() {
    let lab = Lab::empty(Device::Cpu);
    lab.write("a.cu", "#include <cuda/barrier>\nint main() {}");
    lab.grader("exec a.cu").cannot_judge("<cuda/barrier> (a.cu:1)", "no mistake of yours");
}

/// The compiler finds a system package by itself, as it does here through its variable.
fn the_systems_thrust_is_read_through_the_wrappers() {
    let folder = grader_backend::Cccl::find().unwrap().folder;
    let lab = Lab::empty(Device::Cpu).with("CPLUS_INCLUDE_PATH", folder.to_str().unwrap());
    lab.write("a.cu", SORT);
    assert_eq!(lab.grader("exec a.cu").exits(0).stdout, "1");
}

/// It passes whether or not this toolkit has cuBLAS.
fn a_library_needs_no_flag_and_no_whole_toolkit() {
    let lab = Lab::empty(Device::Cpu).with("GRADER_NVCC", "nvcc");
    lab.write("a.cu", SCALE);
    lab.grader("exec a.cu").exits(0);
    lab.grader("exec a.cu -lcublas").exits(0);
}

fn explain_says_that_a_library_wrote_a_value() {
    let lab = Lab::empty(Device::Cpu);
    lab.write("a.cu", SCALE);
    lab.grader("explain a.cu --at 1").exits(0).says("Element 1 is").says("A library wrote it").never_says("No input");
}

fn a_rust_hosts_kernel_can_use_halves_and_random_numbers() {
    let lab = Lab::solved(Device::Cpu);
    let zero =
        "curandState state; curand_init(1, 0, 0, &state); int count = __half2int_rd(curand_uniform(&state) / 2);";
    lab.edit(KERNEL, "int count = 0;", zero);
    lab.write(KERNEL, format!("#include <cuda_fp16.h>\n#include <curand_kernel.h>\n{}", lab.read(KERNEL)));
    lab.grader("check tp0").exits(0);
}
