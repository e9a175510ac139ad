// The block count rounds down to zero, and the launch is never checked.
#include <stdio.h>

__global__ void fill(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i;
}

int main() {
    int n = 100, *d;
    cudaMalloc(&d, n * sizeof(int));
    fill<<<n / 256, 256>>>(d, n); // expect: driver-error
    cudaDeviceSynchronize();
    printf("done\n");
    return 0;
}
