// expect: uninitialized-read
// The index of the nearest centre is set only when a later centre beats the first one.
#include <cstdio>

__constant__ float centres[3] = {10, 50, 90};

__global__ void assign(int *labels) {
    float x = threadIdx.x, bestDistance = fabsf(x - centres[0]);
#ifdef CORRECTED
    int best = 0;
#else
    int best; // <- here
#endif
    for (int c = 1; c < 3; c++) {
        float distance = fabsf(x - centres[c]);
        if (distance < bestDistance) { bestDistance = distance; best = c; }
    }
    labels[threadIdx.x] = best; // <- here
}

int main() {
    int *d, labels[100];
    cudaMalloc(&d, sizeof labels);
    assign<<<1, 100>>>(d);
    cudaMemcpy(labels, d, sizeof labels, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", labels[5], labels[55], labels[95]);
    cudaFree(d);
}
