// Hashes each number `rounds` times, and notes how many cycles each block took.

extern "C" __global__ void scramble(const unsigned* in, unsigned* out, long long* cycles, int n, int rounds) {
    const long long start = clock64();

    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        unsigned value = in[i];
        for (int round = 0; round < rounds; round++) value = (value ^ value >> 15) * 1664525u + 1013904223u;
        out[i] = value;
    }

    // A block has ended only when its slowest warp has.
    __syncthreads();
    if (threadIdx.x == 0) cycles[i] = clock64() - start;
}
