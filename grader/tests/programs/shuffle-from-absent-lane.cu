// expect: uninitialized-read|barrier-divergence
// Twenty threads sum with shuffles, and so add in lanes that do not exist. An H200 gives 32.
#include <cstdio>
__global__ void total(int *out) {
    int sum = 1;
    const unsigned lanes = (1u << blockDim.x) - 1;
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(lanes, sum, offset); // <- here
    if (threadIdx.x == 0) *out = sum;
}
int main() {
    int *out, sum;
    cudaMalloc(&out, sizeof sum);
    total<<<1, 20>>>(out);
    cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d\n", sum);
    cudaFree(out);
}
