// expect: remark
// The reduction's barrier is inside the test that only half of the threads pass.
#include <cstdio>

template <int THREADS> __global__ void largest(int *out) {
    __shared__ int s[THREADS];
    int t = threadIdx.x;
    s[t] = t * 29 % 97;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half /= 2) {
#ifdef CORRECTED
        if (t < half) s[t] = max(s[t], s[t + half]);
        __syncthreads();
#else
        if (t < half) { // <- here
            s[t] = max(s[t], s[t + half]);
            __syncthreads(); // <- here
        }
#endif
    }
    if (t == 0) *out = s[0];
}

int main() {
    int *d, h;
    cudaMalloc(&d, sizeof h);
    largest<128><<<1, 128>>>(d);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h);
    cudaFree(d);
}
