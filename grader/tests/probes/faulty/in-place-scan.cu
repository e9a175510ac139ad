// A scan in dynamic shared memory reads and writes neighbours within the same step.
#include <cstdio>

__global__ void scan(int *out) {
    extern __shared__ int s[];
    unsigned t = threadIdx.x;
    s[t] = t + 1;
    for (unsigned d = 1; d < blockDim.x; d *= 2) {
        __syncthreads();
        if (t >= d) s[t] += s[t - d]; // expect: race
    }
    out[t] = s[t];
}

int main() {
    int *d;
    cudaMalloc(&d, 128 * sizeof(int));
    scan<<<1, 128, 128 * sizeof(int)>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
