// expect: remark
// Growing the buffer replaces the device pointer without freeing the old memory.
#include <cstdio>

struct Growable {
    int *data = nullptr;
    int size = 0;
    void grow(int n) {
        int *bigger;
        cudaMalloc(&bigger, n * sizeof(int)); // <- here
        cudaMemset(bigger, 0, n * sizeof(int));
        if (size) cudaMemcpy(bigger, data, size * sizeof(int), cudaMemcpyDeviceToDevice);
#ifdef CORRECTED
        cudaFree(data);
#endif
        data = bigger; // <- here
        size = n;
    }
};

__global__ void age(int *v) { v[threadIdx.x]++; }

int main() {
    Growable g;
    for (int n = 16; n <= 128; n *= 2) {
        g.grow(n);
        age<<<1, n>>>(g.data);
    }
    int h[128];
    cudaMemcpy(h, g.data, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[127]);
    cudaFree(g.data);
}
