// expect: clean
// Two streams upload, change and download the left and right halves of one pitched matrix, whose rows interleave.
#include <cstdio>
const int ROWS = 10, COLS = 24, BAND = COLS / 2;

__global__ void addTo(int *band, size_t pitch, int x) {
    ((int *)((char *)band + threadIdx.y * pitch))[threadIdx.x] += x;
}

int main() {
    int *h, *d;
    size_t pitch;
    const size_t hostPitch = COLS * sizeof(int), width = BAND * sizeof(int);
    cudaMallocHost(&h, ROWS * hostPitch);
    cudaMallocPitch(&d, &pitch, hostPitch, ROWS);
    for (int i = 0; i < ROWS * COLS; i++) h[i] = i;
    cudaStream_t s[2];
    for (int k = 0; k < 2; k++) {
        cudaStreamCreate(&s[k]);
        cudaMemcpy2DAsync(d + k * BAND, pitch, h + k * BAND, hostPitch, width, ROWS, cudaMemcpyHostToDevice, s[k]);
        addTo<<<1, dim3(BAND, ROWS), 0, s[k]>>>(d + k * BAND, pitch, 1000 * (k + 1));
        cudaMemcpy2DAsync(h + k * BAND, hostPitch, d + k * BAND, pitch, width, ROWS, cudaMemcpyDeviceToHost, s[k]);
    }
    for (auto x : s) { cudaStreamSynchronize(x); cudaStreamDestroy(x); }
    printf("%d %d\n", h[COLS], h[ROWS * COLS - 1]);
    cudaFree(d);
    cudaFreeHost(h);
}
