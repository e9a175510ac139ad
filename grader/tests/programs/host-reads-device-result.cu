// expect: crash|host-misuse
// The host prints the result straight through the device pointer instead of copying it back.
#include <cstdio>

__global__ void gcd(int a, int b, int *out) {
    while (b != 0) {
        int r = a % b;
        a = b;
        b = r;
    }
    *out = a;
}

int main() {
    int *d_out;
    cudaMalloc(&d_out, sizeof(int));
    gcd<<<1, 1>>>(1071, 462, d_out);
    cudaDeviceSynchronize();
#ifdef CORRECTED
    int out;
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDefault);
    printf("gcd %d\n", out);
#else
    printf("gcd %d\n", *d_out); // <- here
#endif
    cudaFree(d_out);
}
