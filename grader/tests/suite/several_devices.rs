//! Programs for two GPUs, on the CPU device. The answers are those of NVIDIA's guide, as no such machine has been tried.

use crate::{Suite, add, support::*};

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_program_sees_one_device_unless_it_asks_for_more,
        each_device_has_its_own_memory_and_variables,
        what_belongs_to_another_device_is_a_finding,
    );
}

fn a_program_sees_one_device_unless_it_asks_for_more() {
    let count = |lab: Lab, before: &str, after: &str| {
        let main =
            format!("int main() {{ int n, d = 2; {before} cudaGetDeviceCount(&n); printf(\"%d\", n); {after} }}");
        lab.write("a.cu", main);
        lab.grader("exec a.cu").exits(0).stdout
    };
    let lab = || Lab::empty(Device::Cpu);
    assert_eq!(count(lab(), "cudaSetDevice(0);", ""), "1");
    assert_eq!(count(lab(), "", "cudaSetDevice(1);"), "2");
    assert_eq!(count(lab(), "", "cudaDeviceCanAccessPeer(&d, 0, 1);"), "2");
    assert_eq!(count(lab(), "cudaSetDevice(d);", ""), "3");
    assert_eq!(count(lab().with("GRADER_CPU_DEVICES", "4"), "", ""), "4");
}

/// Device 1 has a launch under way on `there`, and device 0 is the current one.
fn with_two_devices(rest: &str) -> Lab {
    let lab = Lab::empty(Device::Cpu);
    let start = "__constant__ int amount = 1;
        __global__ void add(int* value) { *value += amount; }
        int main() {
            int *here, *there, ten = 10, *result;
            cudaStream_t stream; cudaEvent_t event;
            cudaMalloc(&here, 4); cudaMallocHost(&result, 4); cudaEventCreate(&event);
            cudaSetDevice(1);
            cudaMalloc(&there, 4); cudaMemset(there, 0, 4); cudaStreamCreate(&stream); cudaMemcpyToSymbol(amount, &ten, 4);
            add<<<1, 1>>>(there);
            cudaSetDevice(0);";
    lab.write("a.cu", format!("{start}\n{rest}\ncudaFree(here); cudaFree(there); cudaFreeHost(result); }}"));
    lab
}

fn each_device_has_its_own_memory_and_variables() {
    let lab = with_two_devices(
        "cudaMemcpyPeer(here, 0, there, 1, 4); add<<<1, 1>>>(here); cudaMemcpy(there, here, 4, cudaMemcpyDefault);
        cudaDeviceEnablePeerAccess(1, 0); add<<<1, 1>>>(there); cudaEventRecord(event);
        cudaSetDevice(1); cudaStreamWaitEvent(stream, event); add<<<1, 1, 0, stream>>>(there);
        cudaMemcpy(result, there, 4, cudaMemcpyDeviceToHost); printf(\"%d\", *result);",
    );
    assert_eq!(lab.grader("exec a.cu").exits(0).stdout, "22");
}

fn what_belongs_to_another_device_is_a_finding() {
    for (mistake, words) in [
        ("add<<<1, 1>>>(there);", "reads memory of device 1, and runs on another"),
        ("add<<<1, 1, 0, stream>>>(here);", "the stream belongs to device 1"),
        ("cudaEventRecord(event, stream);", "the event belongs to device 0"),
        ("cudaDeviceEnablePeerAccess(1, 0); cudaDeviceSynchronize(); add<<<1, 1>>>(there);", "may still be"),
    ] {
        with_two_devices(mistake).grader("exec a.cu").exits(1).says(words);
    }
}
