// expect: driver-error|host-misuse
// The copy to constant memory is given the address of the symbol instead of the symbol.
#include <cstdio>

struct Params { int scale, offset; };
__constant__ Params params;

__global__ void apply(int *out) { out[threadIdx.x] = params.scale * (int)threadIdx.x + params.offset; }

int main() {
    Params p = {3, 10};
#ifdef CORRECTED
    cudaMemcpyToSymbol(params, &p, sizeof p);
#else
    cudaMemcpyToSymbol(&params, &p, sizeof p); // <- here
#endif
    int *d, h[16];
    cudaMalloc(&d, sizeof h);
    apply<<<1, 16>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cudaFree(d);
    printf("%d %d\n", h[0], h[15]);
    return h[15] != 55;
}
