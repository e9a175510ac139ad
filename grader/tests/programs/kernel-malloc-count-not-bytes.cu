// expect: out-of-bounds
// A kernel allocates a count of elements.
#include <cstdio>
__global__ void work(int* out) {
#ifdef CORRECTED
    int* squares = (int*)malloc(8 * sizeof(int));
#else
    int* squares = (int*)malloc(8);
#endif
    for (int i = 0; i < 8; i++) squares[i] = i * i; // <- here
    out[threadIdx.x] = squares[threadIdx.x];
    free(squares);
}
int main() {
    int *out, last;
    cudaMalloc(&out, 8 * sizeof(int));
    work<<<1, 8>>>(out);
    cudaMemcpy(&last, out + 7, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
    cudaFree(out);
}
