// expect: clean
// The address of a device pointer is rightly the source of two copies, because the pointer itself is what is uploaded.
#include <cstdio>

struct List { int length; int *items; };
__device__ int *output;

__global__ void doubleItems(const List *list) {
    if ((int)threadIdx.x < list->length) output[threadIdx.x] = 2 * list->items[threadIdx.x];
}

int main() {
    struct { int in[5], out[5]; } h = {{1, 2, 3, 4, 5}, {}};
    const int length = 5;
    int *d_items, *d_out;
    List *d_list;
    cudaMalloc(&d_list, sizeof(List));
    cudaMalloc(&d_items, sizeof h.in);
    cudaMalloc(&d_out, sizeof h.out);
    cudaMemcpy(d_items, h.in, sizeof h.in, cudaMemcpyHostToDevice);
    cudaMemcpy(&d_list->length, &length, sizeof length, cudaMemcpyHostToDevice);
    cudaMemcpy(&d_list->items, &d_items, sizeof d_items, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(output, &d_out, sizeof d_out);
    doubleItems<<<1, 32>>>(d_list);
    cudaMemcpy(&h.out[0], d_out, sizeof h.out, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h.out[0], h.out[4]);
    cudaFree(d_items); cudaFree(d_out); cudaFree(d_list);
    cudaFree(nullptr);
    cudaDeviceReset();
}
