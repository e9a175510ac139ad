// expect: driver-error|host-misuse
// The download was pasted from the upload, and only its direction was changed.
#include <cstdio>
#include <cstring>

__global__ void upper(char *s, int n) {
    int i = threadIdx.x;
    if (i < n && s[i] >= 'a' && s[i] <= 'z') s[i] -= 32;
}

int main() {
    char text[] = "hello from the device";
    int n = strlen(text);
    char *d_text;
    cudaMalloc(&d_text, n);
    cudaMemcpy(d_text, text, n, cudaMemcpyHostToDevice);
    upper<<<1, 32>>>(d_text, n);
#ifdef CORRECTED
    cudaMemcpy(text, d_text, n, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(d_text, text, n, cudaMemcpyDeviceToHost); // <- here
#endif
    puts(text);
    cudaFree(d_text);
}
