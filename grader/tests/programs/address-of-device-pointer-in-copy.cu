// expect: driver-error|host-misuse
// The download names the address of the pointer variable instead of the device memory that it points to.
#include <cstdio>

__global__ void countMultiples(int limit, int k, int *count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (i <= limit && i % k == 0) atomicAdd(count, 1);
}

int main() {
    int count = 0;
    int *d_count;
    cudaMalloc(&d_count, sizeof(int));
    cudaMemcpy(d_count, &count, sizeof(int), cudaMemcpyHostToDevice);
    countMultiples<<<8, 128>>>(1000, 7, d_count);
#ifdef CORRECTED
    cudaMemcpy(&count, d_count, sizeof(int), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(&count, &d_count, sizeof(int), cudaMemcpyDeviceToHost); // <- here
#endif
    printf("%d multiples\n", count);
    cudaFree(d_count);
    return count == 142 ? 0 : 1;
}
