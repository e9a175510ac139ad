// expect: compile-error
// A shared array is given an initialiser, which shared memory cannot have.
#include <cstdio>

__global__ void residues(int *out) {
#ifdef CORRECTED
    __shared__ int bins[7];
    if (threadIdx.x < 7) bins[threadIdx.x] = 0;
#else
    __shared__ int bins[7] = {0}; // <- here
#endif
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 7], 1);
    __syncthreads();
    if (threadIdx.x < 7) out[threadIdx.x] = bins[threadIdx.x];
}

int main() {
    int *d, h[7];
    cudaMalloc(&d, sizeof h);
    residues<<<1, 100>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[6]);
    cudaFree(d);
}
