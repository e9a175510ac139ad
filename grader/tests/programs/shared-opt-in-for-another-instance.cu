// expect: driver-error
// The opt-in for large shared memory is made for the float kernel, but the int kernel is launched.
#include <cstdio>

template <typename T> __global__ void reverse(T *out, int n) {
    extern __shared__ unsigned char raw[];
    T *s = reinterpret_cast<T *>(raw);
    for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = i;
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = s[n - 1 - i];
}

int main() {
    const int n = 15000, bytes = n * sizeof(int);
    int *d, first = 0;
    cudaMalloc(&d, bytes);
#ifdef CORRECTED
    cudaFuncSetAttribute(reverse<int>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#else
    cudaFuncSetAttribute(reverse<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes); // <- here
#endif
    reverse<int><<<1, 256, bytes>>>(d, n); // <- here
    cudaMemcpy(&first, d, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    cudaFree(d);
}
