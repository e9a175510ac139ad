// Tiled 1D convolution, with the mask in constant memory and zeros beyond the ends.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CHECK(call)                                                          \
    do {                                                                     \
        cudaError_t err = (call);                                            \
        if (err != cudaSuccess) {                                            \
            fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(err)); \
            exit(EXIT_FAILURE);                                              \
        }                                                                    \
    } while (0)

constexpr int RADIUS = 3;
constexpr int MASK_WIDTH = 2 * RADIUS + 1;
constexpr int BLOCK = 256;

__constant__ int d_mask[MASK_WIDTH];

__global__ void convolve(const int* input, int* output, int n) {
    __shared__ int window[BLOCK + 2 * RADIUS];
    int g = blockIdx.x * blockDim.x + threadIdx.x;
    int l = threadIdx.x + RADIUS;

    window[l] = g < n ? input[g] : 0;
    if (threadIdx.x < RADIUS) {
        window[l - RADIUS] = g >= RADIUS ? input[g - RADIUS] : 0;
        window[l + BLOCK] = g + BLOCK < n ? input[g + BLOCK] : 0;
    }
    __syncthreads();

    if (g < n) {
        int result = 0;
        for (int j = 0; j < MASK_WIDTH; j++) {
            result += window[l - RADIUS + j] * d_mask[j];
        }
        output[g] = result;
    }
}

int main() {
    const int n = 3001;
    const size_t bytes = n * sizeof(int);
    const int mask[MASK_WIDTH] = {1, -2, 3, 5, 4, -1, 2};
    std::vector<int> input(n);
    std::vector<int> output(n);
    for (int i = 0; i < n; i++) {
        input[i] = (i * 37 + 11) % 101;
    }

    int* d_input;
    int* d_output;
    CHECK(cudaMalloc(&d_input, bytes));
    CHECK(cudaMalloc(&d_output, bytes));
    CHECK(cudaMemcpy(d_input, input.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(d_mask, mask, sizeof(mask)));

    convolve<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_input, d_output, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(output.data(), d_output, bytes, cudaMemcpyDeviceToHost));

    long long checksum = 0;
    for (int i = 0; i < n; i++) {
        checksum += (long long)output[i] * (i % 13 + 1);
    }
    for (int i : {0, 1, 255, 256, n - 1}) {
        printf("output[%d] = %d\n", i, output[i]);
    }
    printf("checksum = %lld\n", checksum);

    CHECK(cudaFree(d_input));
    CHECK(cudaFree(d_output));
    return 0;
}
