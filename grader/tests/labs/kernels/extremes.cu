// A block finds the lowest and the highest value of one row.
constexpr int THREADS = 64;

__global__ void extremes(const float* table, float* lowest, float* highest, int width, int height) {
    __shared__ float low[THREADS], high[THREADS];
    const int row = blockIdx.x, lane = threadIdx.x;
    low[lane] = high[lane] = table[row * width];
    for (int x = lane; x < width; x += THREADS) {
        low[lane] = fminf(low[lane], table[row * width + x]);
        high[lane] = fmaxf(high[lane], table[row * width + x]);
    }
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (lane < half) {
            low[lane] = fminf(low[lane], low[lane + half]);
            high[lane] = fmaxf(high[lane], high[lane + half]);
        }
    }
    if (lane == 0) {
        lowest[row] = low[0];
        highest[row] = high[0];
    }
}
