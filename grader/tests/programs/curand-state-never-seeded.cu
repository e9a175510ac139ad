// expect: uninitialized-read
// Only the first block's states are seeded.
#include <curand_kernel.h>

#include <cstdio>
__global__ void seed(curandState* states) { curand_init(1, blockIdx.x * 32 + threadIdx.x, 0, states + blockIdx.x * 32 + threadIdx.x); }
__global__ void draw(curandState* states) {
    const unsigned number = curand(states + threadIdx.x); // <- here
    if (threadIdx.x == 63) printf("%u\n", number);
}
int main() {
    curandState* states;
    cudaMalloc(&states, 64 * sizeof *states);
#ifdef CORRECTED
    seed<<<2, 32>>>(states);
#else
    seed<<<1, 32>>>(states);
#endif
    draw<<<1, 64>>>(states);
    cudaFree(states);
}
