//! `grader exec` on whole programs, as they come.

use crate::{Suite, add, add_on_both, support::*};
use serde_json::json;

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; a_program_of_several_files_works_as_it_is, output_passes_through_and_findings_follow);
    add!(suite, [];
        managed_and_registered_memory_work,
        reading_managed_memory_too_early_is_a_race,
        a_failing_exit_status_is_a_finding, a_copy_past_a_host_buffer_is_out_of_bounds, rarer_forms_of_valid_cuda_work, a_typo_is_a_compile_error_and_a_lacking_feature_is_not,
        a_finding_shows_the_hosts_lines_and_what_the_numbers_show, advice_depends_on_the_evidence,
        a_failed_call_comes_first_and_its_consequences_are_folded, the_hosts_slips_are_named,
        a_remark_fails_nothing, build_errors_speak_of_the_students_code, the_runtime_refuses_what_a_gpu_refuses,
        a_long_kernel_is_no_timeout, many_launches_can_be_counted, memory_that_only_a_gpu_has_is_no_mistake,
        an_endless_block_is_a_timeout, a_wild_volatile_read_is_out_of_bounds_even_where_its_thread_gives_way,
    );
}

fn program(device: Device, text: &str) -> Lab {
    let lab = Lab::empty(device);
    lab.write("a.cu", text);
    lab
}

fn a_program_of_several_files_works_as_it_is(device: Device) {
    let lab = Lab::empty(device);
    lab.write("include/scale.h", "void scale(float* values, int n);\nextern \"C\" double root(double);\n");
    lab.write("root.c", "#include <math.h>\ndouble root(double x) { return cbrt(x); }\n");
    lab.write(
        "scale.cu",
        "#include \"scale.h\"
        __global__ void times(float* v, int n) { if (threadIdx.x < n) v[threadIdx.x] *= fmaxf(FACTOR, 1); }
        void scale(float* values, int n) {
            float* v;
            cudaMalloc(&v, n * sizeof(float));
            cudaMemcpy(v, values, n * sizeof(float), cudaMemcpyHostToDevice);
            times<<<1, 32>>>(v, n);
            cudaMemcpy(values, v, n * sizeof(float), cudaMemcpyDeviceToHost);
            cudaFree(v);
        }",
    );
    lab.write(
        "my main.cpp",
        "#include <iostream>\n#include <omp.h>\n#include \"scale.h\"
        int main(int, char** arguments) {
            float values[4], first;
            int threads = 0;
            std::cin >> first;
            #pragma omp parallel for num_threads(2) reduction(max : threads)
            for (int i = 0; i < 4; i++) values[i] = first + i, threads = omp_get_num_threads();
            scale(values, 4);
            std::cout << arguments[1] << ' ' << root(values[3]) << ' ' << threads << '\\n';
        }",
    );
    lab.write("input", "6");
    let mut command = lab.command("exec my~main.cpp scale.cu root.c -I include -DFACTOR=3 -lm -- --two~words");
    let ran = Ran::of(command.stdin(std::fs::File::open(lab.path("input")).unwrap())).exits(0).says("No findings");
    assert_eq!(ran.stdout, "--two words 3 2\n");
}

fn output_passes_through_and_findings_follow(device: Device) {
    let lab = program(
        device,
        "__global__ void fill(int* out) { out[threadIdx.x] = 1; }
        #include <cstdio>
        int main() { int* p; cudaMalloc(&p, 40); puts(\"before\"); fill<<<1, 11>>>(p); cudaDeviceSynchronize(); }",
    );
    let ran = lab.grader("exec a.cu").exits(1).says(" a.cu:1").says("1 finding:");
    assert_eq!(ran.says("Thread 10 of block 0 writes `out[10]`, one past its 10 elements").stdout, "before\n");
}

const MANAGED: &str = "__global__ void add(int* a, int* b) { *a += *b; }
    int main() {
        int *a, *b = (int*)malloc(4096), *mapped;
        cudaMallocManaged(&a, 4);
        cudaHostRegister(b, 4096, cudaHostRegisterMapped);
        cudaHostGetDevicePointer(&mapped, b, 0);
        *a = 40, *b = 2;
        add<<<1, 1>>>(a, mapped);
        cudaDeviceSynchronize();
        printf(\"%d\", *a);
        cudaHostUnregister(b);
        free(b);
    }";

fn managed_and_registered_memory_work() {
    assert_eq!(program(Device::Cpu, MANAGED).grader("exec a.cu").exits(0).stdout, "42");
}

fn reading_managed_memory_too_early_is_a_race() {
    let lab = program(Device::Cpu, &MANAGED.replace("cudaDeviceSynchronize();", ""));
    lab.grader("exec a.cu --json").report().is("race").at("a.cu", lab.line_of("a.cu", "printf"));
}

fn a_copy_past_a_host_buffer_is_out_of_bounds() {
    let text =
        "int main() { void *d, *h = malloc(100); cudaMalloc(&d, 400);\ncudaMemcpy(d, h, 400, cudaMemcpyDefault); }";
    let report = program(Device::Cpu, text).grader("exec a.cu --json").report();
    report.is("out-of-bounds").at("a.cu", 2).says("reads 400 bytes of a host buffer that has 100");
    program(Device::Cpu, &text.replace("malloc(100)", "realloc(malloc(100), 400)")).grader("exec a.cu").exits(0);
}

fn rarer_forms_of_valid_cuda_work() {
    let lab = program(
        Device::Cpu,
        "#include <cooperative_groups.h>
        using namespace cooperative_groups;
        struct Counter { int value; static const int NONE = 0; };
        extern \"C\" int devices();
        __device__ int reduce(thread_group group, int* start, int step) { return *start + step * group.size(); }
        __global__ void by_reference(Counter& counter) { counter.value = reduce(this_thread_block(), &counter.value, 2); }
        __global__ void by_pointer(Counter* counter, int step) { counter->value += step; }
        int main() {
            Counter* counter;
            int step = devices();
            cudaMallocManaged(&counter, sizeof *counter);
            cudaMemAdvise(counter, sizeof *counter, cudaMemAdviseSetReadMostly, 0);
            counter->value = 39;
            by_reference<<<1, 1>>>(*counter);
            by_pointer<<<1, 1>>>(counter, Counter::NONE);
            void* arguments[] = {&counter, &step};
            cudaLaunchKernel(by_pointer, 1, 1, arguments);
            cudaDeviceSynchronize();
            printf(\"%d\", counter->value);
        }",
    );
    lab.write("b.c", "#include <cuda_runtime.h>\nint devices() { int n; cudaGetDeviceCount(&n); return n; }");
    assert_eq!(lab.grader("exec a.cu b.c").exits(0).stdout, "42");
}

fn a_failing_exit_status_is_a_finding() {
    let report = program(Device::Cpu, "int main() { return 3; }").grader("exec a.cu --json").report().is("exit-status");
    assert_eq!(report.0["exit_status"], 3);
}

fn a_typo_is_a_compile_error_and_a_lacking_feature_is_not() {
    let exec = |text: &str| program(Device::Cpu, text).grader("exec a.cu");
    exec("int main() { cudaMaloc(0, 1); }").exits(1).says("compile-error");
    for without_its_header in ["__half h;", "curandState state;", "cublasHandle_t blas;"] {
        exec(&format!("int main() {{ {without_its_header} }}")).exits(1).says("compile-error");
    }
    for (text, feature) in [
        ("#include <cusparse.h>\nint main() {}", "<cusparse.h>"),
        ("int main() { cudaMipmappedArray_t levels; }", "`cudaMipmappedArray_t`"),
        ("__global__ void k(cudaMipmappedArray_t t) {}\nint main() {}", "`cudaMipmappedArray_t`"),
        ("int main() { struct cudaMemPoolProps pool; }", "`cudaMemPoolProps`"),
        ("#include <cublas_v2.h>\nint main() { cublasCscal(0, 0, 0, 0, 1); }", "`cublasCscal` (a.cu:2)"),
        ("#include <curand_kernel.h>\n__global__ void k(curandStateSobol32* s) {}", "`curandStateSobol32` (a.cu:2)"),
        ("#include <cub/cub.cuh>\nint main() { cub::DeviceSpmv::CsrMV(); }", "`cub::DeviceSpmv` (a.cu:2)"),
        ("#include <cub/cub.cuh>\nusing Exchange = cub::BlockExchange<int, 32, 1>;", "`cub` (a.cu:2)"),
        (
            "#include <cufft.h>\nint main() { cufftHandle plan; cufftPlan1d(&plan, 1, CUFFT_C2C, 1); cudaStream_t s; cudaStreamCreate(&s);
                cufftSetStream(plan, s), cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal), cufftExecC2C(plan, 0, 0, 1); }",
            "being captured (a.cu:3)",
        ),
        ("__global__ void k() { cudaDeviceSynchronize(); }\nint main() { k<<<1, 1>>>(); }", "call inside a kernel (a.cu:1)"),
    ] {
        exec(text).cannot_judge(feature, "no mistake of yours");
    }
}

/// `d` has `bytes` bytes, all written. The kernel is on line 1, the allocation on line 3 and the launch on line 5.
fn launched(body: &str, bytes: &str) -> Lab {
    let text = format!(
        "__global__ void k(float* v, int n) {{ int i = blockIdx.x * blockDim.x + threadIdx.x; {body} }}
        int main() {{ const int n = 1000; float* d;
            cudaMalloc(&d, {bytes});
            cudaMemset(d, 0, {bytes});
            k<<<4, 256>>>(d, n);
            cudaFree(d); }}"
    );
    program(Device::Cpu, &text)
}

fn a_finding_shows_the_hosts_lines_and_what_the_numbers_show() {
    let lab = launched("if (i < n) v[i] = 1;", "n");
    let report = lab.grader("exec a.cu --json").report().is("out-of-bounds").at("a.cu", 1);
    let related = |role, line, source| json!({ "role": role, "file": "a.cu", "line": line, "source": source });
    let expected = [related("allocated", 3, "cudaMalloc(&d, n);"), related("launched", 5, "k<<<4, 256>>>(d, n);")];
    assert_eq!(report.findings()[0]["related"], json!(expected));
    report.says("the kernel reaches 4 times the 1,000 bytes allocated on line 3");
    lab.grader("exec a.cu").says("allocated at a.cu:3  cudaMalloc(&d, n);");
}

fn advice_depends_on_the_evidence() {
    let causes = ["rounded up", "Multiply it by `sizeof", "is negative", "`<=`", "keeps to the sizes"];
    for (body, bytes, cause) in [
        ("v[i] = 1;", "4 * n", "rounded up"),
        ("for (; i < n; i += 1024) v[i] = 1;", "n", "Multiply it by `sizeof"),
        ("if (i < n) v[i - 48694] = 1;", "4 * n", "is negative"),
        ("if (i <= n) v[i] = 1;", "4 * n", "`<=`"),
        ("if (i < n) v[i] = 1;", "4 * 900", "keeps to the sizes"),
        ("if (i < n) v[i] = 1;", "4 * 500", ""),
        ("if (i < n) v[i * 7] = 1;", "4 * n", ""),
    ] {
        let finding =
            launched(body, bytes).grader("exec a.cu --json").report().is("out-of-bounds").findings()[0].to_string();
        assert_eq!(causes.map(|it| finding.contains(it)), causes.map(|it| it == cause), "{body}: {finding}");
    }
}

fn a_failed_call_comes_first_and_its_consequences_are_folded() {
    let report = launched("if (i < n) v[i] = 1;", "-n").grader("exec a.cu --json").report();
    assert_eq!(report.is("driver-error").at("a.cu", 3).says("-1,000 as a signed number").findings().len(), 1);
}

/// The statements are on line 3.
fn in_main(statements: &str) -> Lab {
    let head = "__device__ int table[4]; __global__ void k(int* v) { v[threadIdx.x] = table[0]; }";
    let start = "int main() { int h[4] = {}, *p = h, *d; cudaMalloc(&d, sizeof h);";
    program(Device::Cpu, &format!("{head}\n{start}\n{statements}\ncudaFree(d); }}"))
}

fn the_hosts_slips_are_named() {
    for (statements, kind, words) in [
        ("cudaMemcpy(d, &p, 16, cudaMemcpyHostToDevice);", "out-of-bounds", "Drop the `&`"),
        (
            "int* m = (int*)malloc(4); for (int i = 0; i < 4000; i++) m[i] = i;",
            "out-of-bounds",
            "byte 4 of a buffer that has 4",
        ),
        ("int* m; cudaMallocHost(&m, 16); m[4] = 1; cudaFreeHost(m);", "out-of-bounds", "byte 16 of a buffer"),
        ("int* m; cudaMallocHost(&m, 16); cudaFreeHost(m); *p = *m;", "out-of-bounds", "has been freed"),
        ("cudaMalloc((int**)d, 16);", "crash", "writes device memory directly"),
        ("int* m = 0; cudaMalloc((void**)m, 16);", "driver-error", "`cudaMalloc(&d, bytes)`"),
        ("table[0] = 1;", "host-misuse", "cudaMemcpyToSymbol"),
        ("cudaMemcpy(table, h, 16, cudaMemcpyHostToDevice);", "driver-error", "cudaMemcpyToSymbol"),
        ("cudaFree(malloc(16));", "driver-error", "from `malloc` or `new`"),
        ("puts((char*)(size_t)*h);", "crash", "segmentation fault"),
    ] {
        let report = in_main(statements).grader("exec a.cu --json").report().is(kind).at("a.cu", 3).says(words);
        assert_eq!(report.findings().len(), 1, "{:#}", report.0["findings"]);
    }
}

fn the_runtime_refuses_what_a_gpu_refuses() {
    let lab = in_main(
        r#"void* arguments[] = {&d}; cudaStream_t s; cudaStreamCreate(&s); cudaStreamDestroy(s); k<<<0, 1>>>(d);
        printf("%d ", cudaLaunchKernel(k, 1, 4, arguments)); printf("%d ", cudaFreeHost(d)); printf("%d ", cudaStreamSynchronize(s));
        printf("%d", cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));"#,
    );
    assert_eq!(lab.grader("exec a.cu").exits(1).stdout, "0 1 400 1");
}

fn a_remark_fails_nothing() {
    let lab = in_main("cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);");
    let report = lab.grader("exec a.cu --json").report().is("pass");
    assert_eq!(
        (&report.0["remarks"][0]["line"], &report.0["remarks"][0]["related"][0]["line"]),
        (&json!(3), &json!(2))
    );
    lab.grader("exec a.cu")
        .exits(0)
        .says("One remark")
        .says("nothing has written 16 of them")
        .says("not compared with anything");
}

fn build_errors_speak_of_the_students_code() {
    for launch in ["k<<<1, 4>>>(d, 4);", "k<<<1, 4>>>(1.5);", "k<<<1>>>(d);", "k<<<1, 4, 0, d>>>(d);"] {
        let ran = in_main(launch).grader("exec a.cu").exits(1).says("a.cu:3  k<<<");
        ran.never_says("launch.h").never_says("__grader").never_says("lambda");
    }
    in_main("int absent(); absent();").grader("exec a.cu").exits(1).says("undefined reference").says("`-l`");
}

fn memory_that_only_a_gpu_has_is_no_mistake() {
    in_main("cudaMalloc(&p, 20ull << 30); k<<<1, 1>>>(p);")
        .grader("exec a.cu")
        .cannot_judge("more than 4 GiB", "no mistake of yours");
}

fn many_launches_can_be_counted() {
    let lab = program(Device::Cpu, &read(fixture("programs/many-launches-counted.cu")));
    assert_eq!(
        lab.grader("exec a.cu --counts --json").report().is("pass").0["counts"][0]["lines"][0]["requests"],
        40_000
    );
}

fn a_long_kernel_is_no_timeout() {
    let text = "__global__ void k(float x) { for (long i = 0; i < 1L << 40; i++) x = 1 - x; }
        int main() { k<<<1, 1>>>(0); cudaDeviceSynchronize(); }";
    program(Device::Cpu, text).grader("exec a.cu --time-limit 3").cannot_judge("a.cu:1", "--time-limit");
}

fn an_endless_block_is_a_timeout() {
    for body in ["for (;;) {}", "for (int i = 0, sum = 2147483000; i < 9; i *= 2) sum++;"] {
        let text = format!("int main();\n__global__ void k() {{ {body} }}\nint main() {{ k<<<1, 1>>>(); }}");
        program(Device::Cpu, &text).grader("exec a.cu --json --time-limit 1").report().is("timeout").at("a.cu", 2);
    }
}

/// A thread gives way just before its 128th volatile read is checked, and the scheduler looks at what it polls.
fn a_wild_volatile_read_is_out_of_bounds_even_where_its_thread_gives_way() {
    let text = "__global__ void k(volatile int* v) { for (int i = 1; i <= 128; i++) int seen = v[i / 128 << 20]; }
        int main() { int* v; cudaMalloc(&v, 4); cudaMemset(v, 0, 4); k<<<1, 1>>>(v); }";
    program(Device::Cpu, text).grader("exec a.cu --json").report().is("out-of-bounds").at("a.cu", 1);
}
