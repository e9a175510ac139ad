// expect: clean
// Lists that one kernel builds and another frees, a buffer that a block shares, and a heap that is used many times over.
#include <cstdio>
struct Node {
    int value;
    Node* next;
};
__global__ void build(Node** heads) {
    Node* head = nullptr;
    for (int i = 0; i <= threadIdx.x; i++) head = new Node{i * int(blockIdx.x + 1), head};
    heads[blockIdx.x * blockDim.x + threadIdx.x] = head;
}
__global__ void consume(Node** heads, int* total) {
    for (Node* node = heads[blockIdx.x * blockDim.x + threadIdx.x]; node;) {
        Node* next = node->next;
        atomicAdd(total, node->value);
        delete node;
        node = next;
    }
}
__global__ void share(int* total) {
    __shared__ int* values;
    for (int round = 0; round < 40; round++) {
        if (threadIdx.x == 0) values = (int*)malloc(40000 * sizeof(int));
        __syncthreads();
        values[threadIdx.x] = threadIdx.x;
        __syncthreads();
        atomicAdd(total, values[blockDim.x - 1 - threadIdx.x]);
        __syncthreads();
        if (threadIdx.x == 0) free(values);
    }
}
__global__ void ask_too_much(int* total) {
    void* all = malloc(64 << 20);
    *total += all == nullptr;
    free(all);
}
int main() {
    Node** heads;
    int *total, result;
    size_t limit;
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20), cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
    cudaMalloc(&heads, 3 * 20 * sizeof *heads), cudaMalloc(&total, sizeof *total), cudaMemset(total, 0, sizeof *total);
    build<<<3, 20>>>(heads);
    consume<<<3, 20>>>(heads, total);
    share<<<12, 32>>>(total);
    ask_too_much<<<1, 1>>>(total);
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    printf("%zu %d\n", limit, result);
    cudaFree(heads), cudaFree(total);
}
