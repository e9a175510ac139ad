// Every 32-bit integer atomic, contended across blocks.
#include <cstdio>

struct Cells { int add, sub, lo, hi, swapped, old, once, winners; unsigned inc, dec, band, bor, bxor, umax; };

__global__ void hammer(Cells *c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&c->add, i);
    atomicSub(&c->sub, 2);
    atomicMin(&c->lo, 50 - i);
    atomicMax(&c->hi, i - 50);
    atomicAdd(&c->old, atomicExch(&c->swapped, i));
    if (atomicCAS(&c->once, 0, i + 1) == 0) atomicAdd(&c->winners, 1);
    atomicInc(&c->inc, 16);
    atomicDec(&c->dec, 16);
    atomicAnd(&c->band, ~(1u << i % 12));
    atomicOr(&c->bor, 1u << i % 20);
    atomicXor(&c->bxor, (unsigned)(i * i));
    atomicMax(&c->umax, (unsigned)(i - 50));
}

int main() {
    Cells h = {}, *d;
    h.band = 0xffff;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
    hammer<<<3, 50>>>(d);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d %d %d\n", h.add, h.sub, h.lo, h.hi, h.swapped + h.old, h.winners);
    printf("%u %u %x %x %x %x\n", h.inc, h.dec, h.band, h.bor, h.bxor, h.umax);
    return 0;
}
