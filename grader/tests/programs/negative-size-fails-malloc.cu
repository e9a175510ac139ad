// expect: driver-error|host-misuse
// The length of a range is subtracted the wrong way round, so cudaMalloc is asked for an enormous size and fails unchecked.
#include <cstdio>

__global__ void leapYears(int *flags, int first, int last) {
    int y = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (y < last) flags[y - first] = y % 4 == 0 && (y % 100 != 0 || y % 400 == 0);
}

int countLeapYears(int first, int last) {
    int *d = nullptr, h[256] = {0}, count = 0;
#ifdef CORRECTED
    cudaMalloc(&d, (last - first) * sizeof(int));
#else
    cudaMalloc(&d, (first - last) * sizeof(int)); // <- here
#endif
    leapYears<<<2, 128>>>(d, first, last);
    cudaMemcpy(h, d, (last - first) * sizeof(int), cudaMemcpyDeviceToHost);
    for (int f : h) count += f;
    cudaFree(d);
    return count;
}

int main() { printf("%d\n", countLeapYears(1900, 2100)); }
