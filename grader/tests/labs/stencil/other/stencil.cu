#include <algorithm>
#include <cstdio>
#include <cstdlib>

#define N 4096
#define RADIUS 3
#define BLOCK 16

__global__ void stencil(const int* in, int* out) {
    const int* first = in + blockIdx.x * blockDim.x + threadIdx.x - RADIUS;
    int total = 0;
    for (int k = 2 * RADIUS; k >= 0; k--) total += first[k];
    out[blockIdx.x * blockDim.x + threadIdx.x] = total;
}

int main() {
    const size_t bytes = (N + 2 * RADIUS) * sizeof(int);
    int* in = (int*)malloc(bytes);
    int* out = (int*)malloc(N * sizeof(int));
    for (int i = 0; i < N + 2 * RADIUS; i++) in[i] = i % 7;

    int *d_in, *d_out;
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_out, N * sizeof(int));
    cudaMemcpy(d_in, in, bytes, cudaMemcpyHostToDevice);

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    stencil<<<N / 128, 128>>>(d_in + RADIUS, d_out);
    cudaEventRecord(stop);
    cudaMemcpy(out, d_out, N * sizeof(int), cudaMemcpyDeviceToHost);

    float milliseconds;
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("The kernel took %f ms for %d values.\n", milliseconds, N);
    printf("The result is %s.\n", std::count(out, out + N, 21) == N ? "correct" : "NOT correct");

    cudaFree(d_in);
    cudaFree(d_out);
    free(in);
    free(out);
}
