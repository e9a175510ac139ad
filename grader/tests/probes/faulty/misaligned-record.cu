// An int is stored straight after the one-byte tag of a record.
#include <stdio.h>

__global__ void pack(unsigned char *buffer) {
    unsigned char *record = buffer + 8 * threadIdx.x;
    record[0] = 'i';
    *(int *)(record + 1) = threadIdx.x; // expect: misaligned
}

int main() {
    unsigned char *d;
    cudaMalloc(&d, 8 * 16);
    pack<<<1, 16>>>(d);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
