// Integer square roots by bisection. Each thread computes one element of `roots`.

// Whether `guess` is too large to be the root of `value`.
__device__ bool overshoots(long long guess, long long value) {
    const long long square = guess * guess;
    return square > value;
}

extern "C" __global__ void squareRoots(const unsigned* values, unsigned* roots, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    const unsigned value = values[i];
    int low = 0;
    int high = 65536;
    for (int turn = 0; turn < 16; turn++) {
        const int middle = (low + high) / 2;
        if (overshoots(middle, value)) {
            high = middle;
        } else {
            low = middle;
        }
    }
    roots[i] = low;
}
