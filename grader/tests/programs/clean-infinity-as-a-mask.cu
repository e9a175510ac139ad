// expect: clean
// Minus infinity masks scores on purpose, a memset of minus one marks empty slots, and only finite values reach the result.
#include <cstdio>
#include <cmath>

__global__ void mask(float *scores) { scores[threadIdx.x] = threadIdx.x < 4 ? 3.0f : -INFINITY; }

__global__ void softmax(const float *scores, float *p, int *kept) {
    float top = -INFINITY, total = 0;
    for (int i = 0; i < 8; i++) top = fmaxf(top, scores[i]);
    for (int i = 0; i < 8; i++) total += expf(scores[i] - top);
    p[threadIdx.x] = expf(scores[threadIdx.x] - top) / total;
    if (!isinf(scores[threadIdx.x])) kept[threadIdx.x] = threadIdx.x;
}

int main() {
    float *scores, *d_p, p[8];
    int *d_kept, kept[8];
    cudaMalloc(&scores, sizeof p);
    cudaMalloc(&d_p, sizeof p);
    cudaMalloc(&d_kept, sizeof kept);
    cudaMemset(d_kept, -1, sizeof kept);
    mask<<<1, 8>>>(scores);
    softmax<<<1, 8>>>(scores, d_p, d_kept);
    cudaMemcpy(p, d_p, sizeof p, cudaMemcpyDeviceToHost);
    cudaMemcpy(kept, d_kept, sizeof kept, cudaMemcpyDeviceToHost);
    printf("%.2f %.2f %d %d\n", p[0], p[7], kept[3], kept[4]);
    cudaFree(scores); cudaFree(d_p); cudaFree(d_kept);
}
