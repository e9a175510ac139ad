// expect: compile-error
// atomicAdd is given the bin's value instead of its address.
#include <cstdio>

__global__ void letters(const char *text, int n, unsigned *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || text[i] < 'a' || text[i] > 'z') return;
#ifdef CORRECTED
    atomicAdd(&bins[text[i] - 'a'], 1);
#else
    atomicAdd(bins[text[i] - 'a'], 1); // <- here
#endif
}

int main() {
    const char text[] = "a banana and an apple";
    char *d_text;
    unsigned *d_bins, bins[26] = {};
    cudaMalloc(&d_text, sizeof text);
    cudaMalloc(&d_bins, sizeof bins);
    cudaMemcpy(d_text, text, sizeof text, cudaMemcpyHostToDevice);
    cudaMemcpy(d_bins, bins, sizeof bins, cudaMemcpyHostToDevice);
    letters<<<2, 16>>>(d_text, sizeof text, d_bins);
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
    printf("a %u, n %u\n", bins[0], bins[13]);
    cudaFree(d_text);
    cudaFree(d_bins);
}
