// expect: driver-error|host-misuse
// The device is reset while a buffer object is still alive, so its destructor frees memory that is already gone.
#include <cstdio>

template <typename T> struct Buffer {
    T *p;
    explicit Buffer(size_t n) { cudaMalloc(&p, n * sizeof(T)); }
    ~Buffer() { cudaFree(p); } // <- here
};

__global__ void odds(int *v) { v[threadIdx.x] = 2 * threadIdx.x + 1; }

int main() {
    int h[50];
    {
        Buffer<int> b(50);
        odds<<<1, 50>>>(b.p);
        cudaMemcpy(h, b.p, sizeof h, cudaMemcpyDeviceToHost);
#ifdef CORRECTED
    }
    cudaDeviceReset();
#else
        cudaDeviceReset(); // <- here
    }
#endif
    printf("%d\n", h[49]);
}
