// expect: out-of-bounds
// The spectrum of 64 real values has 33 elements, not 32.
#include <cufft.h>
int main() {
    float* signal;
    cufftComplex* spectrum;
    cudaMalloc(&signal, 64 * sizeof *signal);
    cudaMemset(signal, 0, 64 * sizeof *signal);
#ifdef CORRECTED
    cudaMalloc(&spectrum, 33 * sizeof *spectrum);
#else
    cudaMalloc(&spectrum, 32 * sizeof *spectrum);
#endif
    cufftHandle plan;
    cufftPlan1d(&plan, 64, CUFFT_R2C, 1);
    cufftExecR2C(plan, signal, spectrum); // <- here
    cufftDestroy(plan);
    cudaFree(signal), cudaFree(spectrum);
}
