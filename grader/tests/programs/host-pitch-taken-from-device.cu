// expect: host-misuse|out-of-bounds
// The 2D download uses the device's pitch for the tightly packed host image too.
#include <cstdio>
#include <cstdlib>
#define CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)

__global__ void gradient(unsigned char *img, size_t pitch, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) img[y * pitch + x] = x + y;
}

int main() {
    const int w = 100, h = 40;
    unsigned char *image = (unsigned char *)malloc(w * h), *d_image;
    size_t pitch;
    CHECK(cudaMallocPitch(&d_image, &pitch, w, h));
    gradient<<<dim3(7, 3), dim3(16, 16)>>>(d_image, pitch, w, h);
    CHECK(cudaGetLastError());
#ifdef CORRECTED
    CHECK(cudaMemcpy2D(image, w, d_image, pitch, w, h, cudaMemcpyDeviceToHost));
#else
    CHECK(cudaMemcpy2D(image, pitch, d_image, pitch, w, h, cudaMemcpyDeviceToHost)); // <- here
#endif
    printf("%d %d\n", image[w], image[w * h - 1]);
    CHECK(cudaFree(d_image));
    free(image);
}
