// expect: clean
// A recursive sort in streams of its own, children in their block's order, and a tail launch that sees all of it.
#include <cstdio>
__global__ void sort(int* values, int count) {
    int below = 0;
    for (int i = 0; i < count; i++) {
        const int value = values[i];
        if (i == count - 1 || value < values[count - 1]) values[i] = values[below], values[below++] = value;
    }
    if (below > 2) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        sort<<<1, 1, 0, stream>>>(values, below - 1);
        cudaStreamDestroy(stream);
    }
    if (count - below > 1) sort<<<1, 1, 0, cudaStreamFireAndForget>>>(values + below, count - below);
}
__global__ void add(int* row, int amount) { row[threadIdx.x] += amount; }
__global__ void twice(int* row) { row[threadIdx.x] *= 2; }
__global__ void change_rows(int* values) {
    int* row = values + blockIdx.x * blockDim.x;
    row[threadIdx.x] += 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        add<<<1, blockDim.x>>>(row, blockIdx.x);
        twice<<<1, blockDim.x>>>(row);
        if (cudaGetLastError() != cudaSuccess) printf("a launch fails\n");
    }
}
__global__ void show(const int* values, int count) {
    for (int i = 0; i < count; i += 5) printf("%d ", values[i]);
}
__global__ void sort_and_show(int* values, int count) {
    show<<<1, 1, 0, cudaStreamTailLaunch>>>(values, count);
    sort<<<1, 1>>>(values, count);
}
int main() {
    int host[128], *values;
    for (int i = 0; i < 128; i++) host[i] = i * 77 % 131;
    cudaMalloc(&values, sizeof host), cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    change_rows<<<4, 32>>>(values);
    sort_and_show<<<1, 1>>>(values, 128);
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    printf("| %d %d\n", host[0], host[127]);
    cudaFree(values);
}
