// expect: driver-error|host-misuse|out-of-bounds
// An object that owns device memory is passed by value, so the copy's destructor frees the memory too early.
#include <cstdio>

class DeviceVector {
public:
    explicit DeviceVector(int n) : size(n) { cudaMalloc(&data, n * sizeof(float)); }
    ~DeviceVector() { cudaFree(data); } // <- here
    float *data;
    int size;
};

__global__ void fillKernel(float *v, int n, float x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = x;
}

#ifdef CORRECTED
void fill(DeviceVector &v, float x) {
#else
void fill(DeviceVector v, float x) { // <- here
#endif
    fillKernel<<<(v.size + 127) / 128, 128>>>(v.data, v.size, x);
    cudaDeviceSynchronize();
}

int main() {
    DeviceVector v(200);
    fill(v, 2.5f); // <- here
    float last = 0;
    cudaMemcpy(&last, v.data + 199, sizeof last, cudaMemcpyDeviceToHost);
    printf("%g\n", last);
}
