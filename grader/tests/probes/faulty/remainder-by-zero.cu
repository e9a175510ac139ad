// Trial division of a 64-bit number starts from thread zero.
#include <cstdio>

__global__ void divisors(unsigned long long n, bool *divides) {
    unsigned long long rest = n % threadIdx.x; // expect: arithmetic
    divides[threadIdx.x] = rest == 0;
}

int main() {
    bool *d;
    cudaMalloc(&d, 32 * sizeof(bool));
    divisors<<<1, 32>>>(9876543210ull, d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d);
    return 0;
}
