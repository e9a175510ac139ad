// expect: out-of-bounds|host-misuse
// The kernel takes its settings by reference, so it reads the host's stack.
#include <iostream>
#include <vector>
using namespace std;
struct Settings { int n; float gain, offset; };

#ifdef CORRECTED
__global__ void calibrate(float *x, const Settings s)
#else
__global__ void calibrate(float *x, const Settings &s) // <- here
#endif
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < s.n) // <- here
        x[i] = x[i] * s.gain + s.offset;
}

int main()
{
    Settings s;
    s.n = 500; s.gain = 4; s.offset = 1;
    vector<float> x(s.n, 2.0f);
    float *d_x;
    cudaMalloc(&d_x, s.n * sizeof(float));
    cudaMemcpy(d_x, x.data(), s.n * sizeof(float), cudaMemcpyHostToDevice);
    calibrate<<<4, 128>>>(d_x, s); // <- here
    cudaMemcpy(x.data(), d_x, s.n * sizeof(float), cudaMemcpyDeviceToHost);
    cout << x[499] << endl;
    cudaFree(d_x);
}
