// The launch gives the dynamic shared size in elements, not bytes.
#include <stdio.h>

__global__ void stage(float *out) {
    extern __shared__ float sdata[];
    sdata[threadIdx.x] = threadIdx.x; // expect: out-of-bounds
    __syncthreads();
    if (threadIdx.x == 0) *out = sdata[1];
}

int main() {
    int threads = 128;
    float *d;
    cudaMalloc(&d, sizeof(float));
    stage<<<1, threads, threads>>>(d);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
