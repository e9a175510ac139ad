// The largest launches allowed: 1024 threads, depth 64, and 48 KiB of shared memory.
#include <cstdio>
const int WORDS = 48 * 1024 / sizeof(int);

__global__ void ends(int *out) {
    extern __shared__ int s[];
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    s[WORDS - 1 - t] = t + threadIdx.z;
    __syncthreads();
    if (t == 0) *out = s[WORDS - 1] + s[WORDS - 1024];
}

int main() {
    int h, *d;
    cudaMalloc(&d, sizeof h);
    for (dim3 block : {dim3(1024), dim3(1, 1024), dim3(4, 4, 64)}) {
        ends<<<1, block, WORDS * sizeof(int)>>>(d);
        cudaError_t status = cudaGetLastError();
        cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
        printf("%s %d\n", cudaGetErrorName(status), h);
    }
    return 0;
}
