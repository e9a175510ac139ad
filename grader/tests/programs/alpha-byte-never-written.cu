// expect: uninitialized-read
// One kernel writes three bytes of each pixel, and the next compares whole pixels as 32-bit words.
#include <cstdio>
#define PIXELS 256

__global__ void paint(unsigned char *rgba) {
    unsigned char *p = rgba + 4 * threadIdx.x;
#ifdef CORRECTED
    for (int c = 0; c < 4; c++) p[c] = threadIdx.x % 2 || c == 3 ? 255 : 0;
#else
    for (int c = 0; c < 3; c++) p[c] = threadIdx.x % 2 || c == 3 ? 255 : 0; // <- here
#endif
}

__global__ void countWhite(const unsigned *pixels, int *white) {
    if (pixels[threadIdx.x] == 0xffffffffu) atomicAdd(white, 1); // <- here
}

int main() {
    unsigned char *image;
    int *d_white, white = 0;
    cudaMalloc(&image, 4 * PIXELS);
    cudaMalloc(&d_white, sizeof white);
    cudaMemset(d_white, 0, sizeof white);
    paint<<<1, PIXELS>>>(image);
    countWhite<<<1, PIXELS>>>((const unsigned *)image, d_white);
    cudaMemcpy(&white, d_white, sizeof white, cudaMemcpyDeviceToHost);
    printf("%d white\n", white);
    cudaFree(image);
    cudaFree(d_white);
}
