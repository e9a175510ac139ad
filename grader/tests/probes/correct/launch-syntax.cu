// Launches in macros and namespaces, through a pointer, over several lines; <<<this>>> is none.
#include <cstdio>
#define LAUNCH(kernel, n, ...) kernel<<<((n) + 31) / 32, 32>>>(__VA_ARGS__)
#define BUMP(by) do { lab::detail::add<<<1, 1>>>(d, by); } while (0)

namespace lab { namespace detail {
__global__ void add(int *p, int by) { atomicAdd(p, by); }
} }
namespace {
__global__ void __launch_bounds__(64) twice(int *p) { *p *= 2; }
}
extern "C" __global__ void minusOne(int *p) { --*p; }

int main() {
    int h, n = 8, *d;
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    LAUNCH(lab::detail::add, 40, d, 1);
    BUMP(1'000);
    ::lab::detail::add <<< n >> 2, /* threads */
                           (n > 4 ? 3 : 1) >>>
        (d, 10);
    void (*kernel)(int *) = twice;
    if (n) kernel<<<1, 1>>>(d); else minusOne<<<1, 1>>>(d);
    [&] { minusOne<<<dim3{1, 1, 1}, 1>>>(d); }();
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("k<<<1, 1>>>() gave %d\n", h);
    return 0;
}
