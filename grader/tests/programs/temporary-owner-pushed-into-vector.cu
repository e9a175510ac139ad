// expect: out-of-bounds|host-misuse|driver-error
// A temporary buffer object is copied into a vector and frees the device memory that its copy still names.
#include <iostream>
#include <vector>
using namespace std;
template <typename T> class DeviceArray {
public:
    explicit DeviceArray(int n) { cudaMalloc(&ptr, n * sizeof(T)); }
    ~DeviceArray() { cudaFree(ptr); } // <- here
    T *ptr;
};

__global__ void ramp(int *a, int base)
{
    a[threadIdx.x] = base + threadIdx.x; // <- here
}

int main()
{
    vector<DeviceArray<int> > levels;
    levels.reserve(3);
    for (int k = 0; k < 3; k++) {
#ifdef CORRECTED
        levels.emplace_back(64);
#else
        levels.push_back(DeviceArray<int>(64)); // <- here
#endif
        ramp<<<1, 64>>>(levels[k].ptr, 1000 * k);
        int h[64];
        cudaMemcpy(h, levels[k].ptr, sizeof h, cudaMemcpyDeviceToHost);
        cout << h[63] << endl;
    }
    return 0;
}
