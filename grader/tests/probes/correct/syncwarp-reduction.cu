// The last warp of a reduction, made safe by __syncwarp between reads and writes.
#include <cstdio>

__global__ void reduce(int *out)
{
    __shared__ int s[64];
    unsigned tid = threadIdx.x;
    s[tid] = tid + 64 * blockIdx.x;
    __syncthreads();
    if (tid < 32) {
        int v = s[tid];
        for (int d = 32; d > 0; d /= 2) {
            v += s[tid + d];
            __syncwarp();
            s[tid] = v;
            __syncwarp();
        }
        if (tid == 0) out[blockIdx.x] = v;
    }
}

int main()
{
    int h[2], *d;
    cudaMalloc(&d, sizeof h);
    reduce<<<2, 64>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[1]);
    return 0;
}
