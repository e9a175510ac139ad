// expect: compile-error
// The host's check calls a function that is marked for the device only.
#include <cstdio>

#ifdef CORRECTED
__host__ __device__ int clampByte(int v) { return v < 0 ? 0 : v > 255 ? 255 : v; }
#else
__device__ int clampByte(int v) { return v < 0 ? 0 : v > 255 ? 255 : v; } // <- here
#endif

__global__ void brighten(int *v) { v[threadIdx.x] = clampByte(threadIdx.x + 100); }

int main() {
    int *d, h[256], errors = 0;
    cudaMalloc(&d, sizeof h);
    brighten<<<1, 256>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 256; i++)
        if (h[i] != clampByte(i + 100)) errors++; // <- here
    printf("%d errors\n", errors);
    cudaFree(d);
    return errors != 0;
}
