// expect: driver-error
// The launch gives the threads first and the blocks second, which asks for blocks of 1,250 threads.
#include <cstdio>
#include <vector>

__global__ void remainders(int *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = i % 9;
}

int main() {
    const int n = 80000, threads = 64, blocks = (n + threads - 1) / threads;
    std::vector<int> h(n);
    int *d;
    cudaMalloc(&d, n * sizeof(int));
#ifdef CORRECTED
    remainders<<<blocks, threads>>>(d, n);
#else
    remainders<<<threads, blocks>>>(d, n); // <- here
#endif
    cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d);
    for (int i = 0; i < n; i++)
        if (h[i] != i % 9) { printf("FAILED at %d\n", i); return 1; }
    puts("PASSED");
}
