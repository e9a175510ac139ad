// expect: misaligned
// A surface counts x in bytes.
__global__ void fill(cudaSurfaceObject_t surface) {
#ifdef CORRECTED
    surf2Dwrite(1.0f, surface, threadIdx.x * sizeof(float), 0);
#else
    surf2Dwrite(1.0f, surface, threadIdx.x, 0); // <- here
#endif
}
int main() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 8, 1, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    fill<<<1, 8>>>(surface);
    cudaDeviceSynchronize();
    cudaFreeArray(resource.res.array.array);
}
