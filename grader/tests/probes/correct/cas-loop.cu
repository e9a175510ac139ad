// The atomicCAS loop idiom, seeded by a plain read, builds a float max and a double add.
#include <cstdio>
#define TRIES 100000

__device__ void maxFloat(float *address, float value) {
    int *p = (int *)address, old = *p, assumed, tries = 0;
    do {
        assumed = old;
        old = atomicCAS(p, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (old != assumed && ++tries < TRIES);
}

__device__ void addDouble(double *address, double value) {
    unsigned long long *p = (unsigned long long *)address, guess = *p;
    for (int tries = 0; tries < TRIES; tries++) {
        unsigned long long seen = atomicCAS(p, guess, __double_as_longlong(__longlong_as_double(guess) + value));
        if (seen == guess) break;
        guess = seen;
    }
}

struct Stats { double sum; float peak, unused; };

__global__ void gather(Stats *s) {
    float v = (blockIdx.x * blockDim.x + threadIdx.x) * 37 % 101 * 0.5f;
    maxFloat(&s->peak, v);
    addDouble(&s->sum, v);
}

int main() {
    Stats h, *d;
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    gather<<<3, 40>>>(d);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("max %.1f sum %.1f\n", h.peak, h.sum);
    return 0;
}
