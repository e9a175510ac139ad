// expect: race
// The last steps of the reduction assume that a warp runs in lockstep and use no warp barrier.
#include <iostream>
#include <vector>
using namespace std;
__device__ void warpReduce(int *s, int t)
{
    for (int step = 32; step > 0; step /= 2) {
#ifdef CORRECTED
        int v = s[t] + s[t + step];
        __syncwarp();
        s[t] = v;
        __syncwarp();
#else
        s[t] += s[t + step]; // <- here
#endif
    }
}

__global__ void reduce(const int *in, int *out)
{
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    if (t < 64) s[t] += s[t + 64];
    __syncthreads();
    if (t < 32) warpReduce(s, t);
    if (t == 0) *out = s[0];
}

int main()
{
    vector<int> h(128, 3);
    int *d_in, *d_out, sum;
    cudaMalloc(&d_in, 128 * sizeof(int));
    cudaMalloc(&d_out, sizeof(int));
    cudaMemcpy(d_in, h.data(), 128 * sizeof(int), cudaMemcpyHostToDevice);
    reduce<<<1, 128>>>(d_in, d_out);
    cudaMemcpy(&sum, d_out, sizeof sum, cudaMemcpyDeviceToHost);
    cout << sum << endl;
    cudaFree(d_in); cudaFree(d_out);
}
