// Adds two vectors of as many floats as the argument says.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void add(const float* left, const float* right, float* sums, size_t count) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) sums[i] = left[i] + right[i];
}

int main(int, char** words) {
    const size_t count = atol(words[1]);
    float *left, *right, *sums, last = 1;
    for (float** vector : {&left, &right, &sums}) cudaMalloc(vector, count * sizeof(float));
    for (float* vector : {left, right}) cudaMemset(vector, 0, count * sizeof(float));

    const auto began = std::chrono::steady_clock::now();
    add<<<(count + 255) / 256, 256>>>(left, right, sums, count);
    cudaMemcpy(&last, sums + count - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("seconds %g\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    for (float* vector : {left, right, sums}) cudaFree(vector);
    return last != 0;
}
