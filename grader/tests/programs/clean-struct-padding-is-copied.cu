// expect: clean
// Structs with padding are written field by field, copied whole by another kernel and then downloaded.
#include <cstdio>

struct Record { char grade; double score; short year; };

__global__ void make(Record *r) {
    int t = threadIdx.x;
    r[t].grade = 'A' + t % 5;
    r[t].score = 1.5 * t;
    r[t].year = 2000 + t;
}

__global__ void mirror(const Record *in, Record *out) {
    Record r = in[threadIdx.x];
    out[blockDim.x - 1 - threadIdx.x] = r;
}

int main() {
    Record h[20], *a, *b;
    cudaMalloc(&a, sizeof h);
    cudaMalloc(&b, sizeof h);
    make<<<1, 20>>>(a);
    mirror<<<1, 20>>>(a, b);
    cudaMemcpy(h, b, sizeof h, cudaMemcpyDeviceToHost);
    printf("%c %g %d\n", h[0].grade, h[0].score, h[0].year);
    cudaFree(a);
    cudaFree(b);
}
