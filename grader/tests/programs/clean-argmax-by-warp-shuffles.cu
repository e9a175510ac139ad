// expect: clean
// Each block finds the largest score of one row with shuffles and a partly filled shared array.
#include <iostream>
#include <vector>
using namespace std;
#include <algorithm>
#include <cfloat>
#define FULL_MASK 0xffffffffu

struct Best { float value; int index; };

__device__ __forceinline__ Best better(Best a, Best b)
{
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

__device__ Best warpBest(Best b)
{
    for (int offset = warpSize / 2; offset > 0; offset /= 2) {
        Best other;
        other.value = __shfl_down_sync(FULL_MASK, b.value, offset);
        other.index = __shfl_down_sync(FULL_MASK, b.index, offset);
        b = better(b, other);
    }
    return b;
}

__global__ void __launch_bounds__(96) argmax(const float *__restrict__ m, int cols, int *winner)
{
    static __shared__ Best partial[32];
    const Best none = {-FLT_MAX, -1};
    Best b = none;
    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) b = better(b, Best{m[blockIdx.x * cols + c], c});
    b = warpBest(b);
    if (lane == 0) partial[warp] = b;
    __syncthreads();
    if (warp == 0) {
        b = warpBest(lane < blockDim.x / warpSize ? partial[lane] : none);
        if (lane == 0) winner[blockIdx.x] = b.index;
    }
}

int main()
{
    const int rows = 5, cols = 250;
    vector<float> m(rows * cols);
    for (size_t i = 0; i < m.size(); i++) m[i] = i * 97 % 613;
    float *d_m;
    int *d_w, w[rows];
    cudaMalloc(&d_m, m.size() * sizeof(float));
    cudaMalloc(&d_w, sizeof w);
    cudaMemcpy(d_m, m.data(), m.size() * sizeof(float), cudaMemcpyHostToDevice);
    argmax<<<rows, 96>>>(d_m, cols, d_w);
    cudaMemcpy(w, d_w, sizeof w, cudaMemcpyDeviceToHost);
    for (int r = 0; r < rows; r++) cout << w[r] << endl;
    cudaFree(d_m); cudaFree(d_w);
}
