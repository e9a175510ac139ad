// expect: misaligned
// Rows of ten floats are read as float4, although every second row starts off a 16-byte boundary.
#include <iostream>
#include <vector>
using namespace std;
__global__ void firstFour(const float *m, int stride, float *out)
{
    const float *row = m + threadIdx.x * stride;
#ifdef CORRECTED
    float4 v = make_float4(row[0], row[1], row[2], row[3]);
#else
    float4 v = *reinterpret_cast<const float4 *>(row); // <- here
#endif
    out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

int main()
{
    const int rows = 32, cols = 10;
    vector<float> m(rows * cols), sums(rows);
    for (int i = 0; i < rows * cols; i++) m[i] = i;
    float *d_m, *d_sums;
    cudaMalloc(&d_m, m.size() * sizeof(float));
    cudaMalloc(&d_sums, rows * sizeof(float));
    cudaMemcpy(d_m, m.data(), m.size() * sizeof(float), cudaMemcpyHostToDevice);
    firstFour<<<1, rows>>>(d_m, cols, d_sums);
    cudaMemcpy(sums.data(), d_sums, rows * sizeof(float), cudaMemcpyDeviceToHost);
    cout << sums[31] << endl;
    cudaFree(d_m); cudaFree(d_sums);
}
