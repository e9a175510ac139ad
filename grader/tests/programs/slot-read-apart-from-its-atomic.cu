// expect: race
// Each block reads the queue's length with a plain load and only then advances it atomically.
#include <cstdio>

__global__ void enqueue(int *queue, int *length) {
    if (threadIdx.x != 0 || blockIdx.x % 3 != 0) return;
#ifdef CORRECTED
    int slot = atomicAdd(length, 1);
#else
    int slot = *length; // <- here
    atomicAdd(length, 1);
#endif
    queue[slot] = blockIdx.x;
}

int main() {
    int *d_queue, *d_length, queue[30], length, sum = 0;
    cudaMalloc(&d_queue, sizeof queue);
    cudaMalloc(&d_length, sizeof length);
    cudaMemset(d_length, 0, sizeof length);
    enqueue<<<30, 32>>>(d_queue, d_length);
    cudaMemcpy(&length, d_length, sizeof length, cudaMemcpyDeviceToHost);
    cudaMemcpy(queue, d_queue, length * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < length; i++) sum += queue[i];
    printf("%d entries, sum %d\n", length, sum);
    cudaFree(d_queue);
    cudaFree(d_length);
}
