// expect: clean
// Locals are set through pointers, references, memcpy and library calls, and one is read only when it was set.
#include <cstdio>
#include <cstring>

__device__ bool halve(int x, int *half) {
    if (x % 2) return false;
    *half = x / 2;
    return true;
}
__device__ void split(int x, int &tens, int &ones) { tens = x / 10; ones = x % 10; }

__global__ void mix(int *out) {
    int t = threadIdx.x, half, tens, ones, exponent, stack[8], top = 0;
    unsigned bits;
    float whole, one = 1.0f;
    split(t, tens, ones);
    memcpy(&bits, &one, sizeof bits);
    frexpf(8.0f, &exponent);
    modff(2.5f, &whole);
    if (halve(t, &half)) stack[top++] = half;
    stack[top++] = tens + ones;
    int sum = exponent + (int)whole + (bits >> 23);
    while (top > 0) sum += stack[--top];
    out[t] = sum;
}

int main() {
    int *d, h[40];
    cudaMalloc(&d, sizeof h);
    mix<<<1, 40>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[38], h[39]);
    cudaFree(d);
}
