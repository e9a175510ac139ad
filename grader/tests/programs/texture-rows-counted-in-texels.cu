// expect: uninitialized-read
// The copy into an array gives its width in texels, so most of each row is never written.
#include <cstdio>
__global__ void show(cudaTextureObject_t texture) {
    printf("%g\n", tex2D<float>(texture, 6.5f, 1.5f)); // <- here
}
int main() {
    float picture[2][8] = {{}, {0, 1, 2, 3, 4, 5, 6, 7}};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 8, 2);
#ifdef CORRECTED
    const size_t width = 8 * sizeof(float);
#else
    const size_t width = 8;
#endif
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, picture, sizeof picture[0], width, 2, cudaMemcpyHostToDevice);
    const cudaTextureDesc reading = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    show<<<1, 1>>>(texture);
    cudaDeviceSynchronize();
    cudaFreeArray(resource.res.array.array);
}
