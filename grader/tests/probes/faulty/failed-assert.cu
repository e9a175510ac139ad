// One thread of the last block fails an assertion.
#include <cassert>
#include <cstdio>

__global__ void checked(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(i < n); // expect: assert
    if (i < n) out[i] = i;
}

int main() {
    int *d;
    cudaMalloc(&d, 63 * sizeof(int));
    checked<<<2, 32>>>(d, 63);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
