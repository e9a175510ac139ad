// What `grader doctor` builds, launches and stops in. With an argument it overruns its buffer, for the sanitizer to find.
#include <cstdio>

__global__ void squares(int* out) {
    int square = threadIdx.x * threadIdx.x;
    out[threadIdx.x] = square;
}

int main(int count, char**) {
    int results[8] = {}, *out = nullptr;
    cudaError_t error = cudaMalloc(&out, sizeof results);
    if (!error) squares<<<1, 7 + count>>>(out), error = cudaGetLastError();
    if (!error) error = cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    printf("%s %d\n", cudaGetErrorName(error), results[7]);
    return error;
}
