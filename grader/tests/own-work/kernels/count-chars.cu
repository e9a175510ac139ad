constexpr int kThreads = 256;

// Each thread flags its own byte, and the block adds the flags in a tree.
extern "C" __global__ void countChars(const unsigned char* text, unsigned int* counts, int length, int letter) {
    __shared__ unsigned int hits[kThreads];
    const int t = threadIdx.x;
    const int g = blockIdx.x * kThreads + t;

    hits[t] = (g < length && text[g] == letter) ? 1u : 0u;
    __syncthreads();

    for (int half = kThreads / 2; half > 0; half >>= 1) {
        if (t < half) {
            hits[t] += hits[t + half];
        }
        __syncthreads();
    }
    if (t == 0) {
        counts[blockIdx.x] = hits[0];
    }
}
