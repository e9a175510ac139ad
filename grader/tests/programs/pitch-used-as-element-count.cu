// expect: out-of-bounds
// The pitch is in bytes, but the kernel steps through floats with it.
#include <cstdio>

struct Matrix { float *data; size_t pitch; int rows, cols; };

__global__ void identity(Matrix m) {
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= m.rows || c >= m.cols) return;
#ifdef CORRECTED
    float *row = (float *)((char *)m.data + r * m.pitch);
    row[c] = r == c;
#else
    m.data[r * m.pitch + c] = r == c; // <- here
#endif
}

int main() {
    static float h[30][30];
    Matrix m = {nullptr, 0, 30, 30};
    cudaMallocPitch(&m.data, &m.pitch, m.cols * sizeof(float), m.rows);
    identity<<<dim3(4, 4), dim3(8, 8)>>>(m);
    cudaMemcpy2D(h, sizeof h[0], m.data, m.pitch, sizeof h[0], m.rows, cudaMemcpyDeviceToHost);
    float trace = 0;
    for (int i = 0; i < 30; i++) trace += h[i][i];
    printf("trace %g\n", trace);
    cudaFree(m.data);
}
