// expect: race|host-misuse
// The host reads a mapped result straight after the launch, without waiting for the kernel.
#include <stdio.h>
#include <stdlib.h>
__global__ void findRoot(int square, int *root)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i * i == square) *root = i; // <- here
}

int main(void)
{
    int *h_root, *d_root;
    int root;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    cudaHostAlloc((void **)&h_root, sizeof(int), cudaHostAllocMapped);
    cudaHostGetDevicePointer((void **)&d_root, h_root, 0);
    *h_root = -1;
    findRoot<<<8, 128>>>(603729, d_root); // <- here
#ifdef CORRECTED
    cudaDeviceSynchronize();
    root = *h_root;
#else
    root = *h_root; // <- here
    cudaDeviceSynchronize();
#endif
    printf("root = %d\n", root);
    cudaFreeHost(h_root);
    return 0;
}
