// The square root of each of `n` numbers, rounded down. Each thread finds one, a bit at a time.

extern "C" __global__ void squareRoots(const unsigned* in, unsigned* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    const unsigned value = in[i];
    unsigned root = 0;
    for (unsigned bit = 1 << 15; bit > 0; bit >>= 1) {
        if ((root | bit) * (root | bit) <= value) root |= bit;
    }
    out[i] = root;
}
