// Splits ten times each value into its whole part and the rest.
__global__ void split(const float* values, int* whole, float* rest, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float tenfold = __fmul_rn(10, values[i]);
    int below = floorf(tenfold);
    whole[i] = below;
    rest[i] = tenfold - below;
}
