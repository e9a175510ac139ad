// expect: uninitialized-read
// A kernel takes fresh memory of its own for zeros.
#include <cstdio>
__global__ void work(int* out) {
#ifdef CORRECTED
    int* counts = new int[4]();
#else
    int* counts = new int[4];
#endif
    for (int i = 0; i < 10; i++) counts[i % 4]++; // <- here
    out[threadIdx.x] = counts[1];
    delete[] counts;
}
int main() {
    int *out, last;
    cudaMalloc(&out, 8 * sizeof(int));
    work<<<1, 8>>>(out);
    cudaMemcpy(&last, out + 7, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
    cudaFree(out);
}
