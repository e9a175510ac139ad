// expect: remark
// The download is sized for floats, so only half of the doubles that the kernel wrote come back.
#include <cstdio>
#include <vector>

__global__ void fallen(double *metres, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < n) metres[t] = 5.0 * t * t;
}

int main() {
    const int n = 400;
    std::vector<double> h(n);
    double *d;
    cudaMalloc(&d, n * sizeof(double));
    fallen<<<4, 100>>>(d, n);
#ifdef CORRECTED
    cudaMemcpy(h.data(), d, n / 2 * sizeof(double), cudaMemcpyDeviceToHost);
    cudaMemcpy(h.data() + n / 2, d + n / 2, n / 2 * sizeof(double), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(h.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost); // <- here
#endif
    printf("%.0f %.0f\n", h[1], h[n - 1]);
    cudaFree(d);
}
