// expect: uninitialized-read
// Each thread counts into a local array that it never clears.
#include <cstdio>

__device__ void clear(int *p, int n) { while (n-- > 0) *p++ = 0; }

__global__ void countBases(const char *dna, int n, int *totals) {
    int counts[4]; // <- here
#ifdef CORRECTED
    clear(counts, 4);
#endif
    for (int i = threadIdx.x; i < n; i += blockDim.x) counts[(dna[i] >> 1) & 3]++; // <- here
    for (int b = 0; b < 4; b++) atomicAdd(&totals[b], counts[b]);
}

int main() {
    const char dna[] = "GATTACAGATTACACCGGTTAAGATTACA";
    char *d_dna;
    int *d_totals, t[4];
    cudaMalloc(&d_dna, sizeof dna);
    cudaMalloc(&d_totals, sizeof t);
    cudaMemcpy(d_dna, dna, sizeof dna, cudaMemcpyHostToDevice);
    cudaMemset(d_totals, 0, sizeof t);
    countBases<<<1, 8>>>(d_dna, sizeof dna - 1, d_totals);
    cudaMemcpy(t, d_totals, sizeof t, cudaMemcpyDeviceToHost);
    printf("A %d C %d T %d G %d\n", t[0], t[1], t[2], t[3]);
    cudaFree(d_dna);
    cudaFree(d_totals);
}
