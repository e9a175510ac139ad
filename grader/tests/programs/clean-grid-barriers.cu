// expect: clean
// Steps of a stencil in one cooperative launch. Locals and shared memory live on across each barrier over the grid.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

template <class T> __global__ void smooth(T* a, T* b, int n, int steps = 1) {
    cg::grid_group grid = cg::this_grid();
    __shared__ T first[96];
    const int i = grid.thread_rank();
    T history[4] = {};
    if (i < n) first[threadIdx.x] = a[i];
    for (int step = 0; step < steps; step++) {
        if (i < n) b[i] = history[step % 4] = (a[(i + n - 1) % n] + 2 * a[i] + a[(i + 1) % n]) % 1009;
        grid.sync();
        T* swapped = a;
        a = b, b = swapped;
    }
    if (i < n) a[i] += history[0] + first[threadIdx.x ^ 1];
}

__global__ void ask(int* out) { *out = cg::this_grid().is_valid(); }

int main() {
    int n = 700, steps = 6, host[700], *a, *b, answer;
    for (int i = 0; i < n; i++) host[i] = i * i % 37;
    cudaMalloc(&a, sizeof host), cudaMalloc(&b, sizeof host);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    void* arguments[] = {&a, &b, &n, &steps};
    printf("%d\n", cudaLaunchCooperativeKernel((void*)smooth<int>, 8, 96, arguments));
    cudaMemcpy(host, a, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i += 47) printf("%d ", host[i]);
    // After a plain launch, the answer depends on the GPU and on how the program is built.
    cudaLaunchKernel((const void*)ask, 1, 1, arguments);
    cudaLaunchCooperativeKernel(ask, 1, 1, arguments);
    cudaMemcpy(&answer, a, sizeof(int), cudaMemcpyDeviceToHost);
    printf("\n%d\n", answer);
    cudaFree(a), cudaFree(b);
}
