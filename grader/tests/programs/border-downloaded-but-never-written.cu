// expect: remark|uninitialized-read
// The stencil writes only the interior, and the host prints a border that nothing wrote.
#include <cstdio>
#define W 18

__global__ void laplace(const int *in, int *out) {
    int i = (threadIdx.y + 1) * W + threadIdx.x + 1;
    out[i] = in[i - 1] + in[i + 1] + in[i - W] + in[i + W] - 4 * in[i];
}

int main() {
    int h[W * W], *in, *out;
    for (int i = 0; i < W * W; i++) h[i] = i * i;
    cudaMalloc(&in, sizeof h);
    cudaMalloc(&out, sizeof h); // <- here
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
#ifdef CORRECTED
    cudaMemset(out, 0, sizeof h);
#endif
    laplace<<<1, dim3(W - 2, W - 2)>>>(in, out);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost); // <- here
    printf("corner %d, inside %d\n", h[0], h[W + 1]);
    cudaFree(in);
    cudaFree(out);
}
