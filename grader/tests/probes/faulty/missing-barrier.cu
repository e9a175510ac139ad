// A shared array is reversed with no barrier between the store and the load.
#include <stdio.h>

__global__ void reverse(int *out) {
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = t + 1; // expect: race
    out[t] = s[127 - t]; // expect: race
}

int main() {
    int *d;
    cudaMalloc(&d, 128 * sizeof(int));
    reverse<<<1, 128>>>(d);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
