// expect: race
// The stencil is launched with the same buffer as its input and its output.
#include <iostream>
#include <vector>
using namespace std;
typedef float real;
const int W = 32, H = 24;
real *d_old, *d_new;

__global__ void diffuse(const real *in, real *out)
{
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, i = y * W + x;
    if (x == 0 || y == 0 || x == W - 1 || y == H - 1) return;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - W] + in[i + W]); // <- here
}

void advance()
{
    dim3 grid(W / 8, H / 8), block(8, 8);
#ifdef CORRECTED
    diffuse<<<grid, block>>>(d_old, d_new);
#else
    diffuse<<<grid, block>>>(d_new, d_new); // <- here
#endif
    swap(d_old, d_new);
}

int main()
{
    vector<real> plate(W * H, 0);
    for (int x = 0; x < W; x++) plate[x] = 256;
    size_t bytes = plate.size() * sizeof(real);
    cudaMalloc(&d_old, bytes); cudaMalloc(&d_new, bytes);
    cudaMemcpy(d_old, plate.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_new, d_old, bytes, cudaMemcpyDeviceToDevice);
    for (int t = 0; t < 4; t++) advance();
    cudaMemcpy(plate.data(), d_old, bytes, cudaMemcpyDeviceToHost);
    cout << plate[W + 16] << endl;
    cudaFree(d_old); cudaFree(d_new);
}
