// expect: clean
// cuRAND's numbers in kernels and from the host's generator.
#include <curand.h>
#include <curand_kernel.h>

#include <cstdio>
#include <vector>

template <class State> __global__ void seed(State* states) { curand_init(0x123456789ab, 1000003ull * threadIdx.x, 7 * threadIdx.x, states + threadIdx.x); }

template <class State> __global__ void draw(State* states, double* out) {
    State state = states[threadIdx.x];
    out += 8 * threadIdx.x;
    out[0] = curand(&state), out[1] = curand_uniform(&state) * 0x1p32, out[2] = curand_uniform_double(&state) * 0x1p32;
    out[3] = curand_normal(&state), out[4] = curand_normal(&state), out[5] = curand_normal_double(&state);
    skipahead(1001ull, &state);
    states[threadIdx.x] = state;
    out[6] = curand_normal2(states + threadIdx.x).y, out[7] = curand(states + threadIdx.x);
}

template <class T> void show(const char* name, const T* values, std::vector<int> places, double scale = 1) {
    printf("%s", name);
    for (int place : places) {
        T value;
        cudaMemcpy(&value, values + place, sizeof value, cudaMemcpyDeviceToHost);
        printf(" %.3f", value * scale);
    }
    printf("\n");
}

template <class State> void inKernels(double* out) {
    State* states;
    cudaMalloc(&states, 4 * sizeof(State));
    seed<<<1, 4>>>(states);
    draw<<<1, 4>>>(states, out);
    printf("%zu ", sizeof(State));
    show("bytes", out, {0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 24, 25, 26, 27, 28, 29, 30, 31});
    cudaFree(states);
}

int main() {
    double* out;
    cudaMalloc(&out, 20000 * sizeof(double));
    inKernels<curandState>(out);
    inKernels<curandStatePhilox4_32_10_t>(out);

    const std::vector<int> places = {0, 1, 2, 3, 4095, 4096, 4097, 8191, 8192, 8193, 9999};
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    for (int offset : {0, 5002}) {
        curandSetPseudoRandomGeneratorSeed(generator, 1234);
        curandSetGeneratorOffset(generator, offset);
        curandGenerate(generator, (unsigned*)out, 10001), show("bits", (unsigned*)out, places);
        curandGenerateUniform(generator, (float*)out, 10000), show("uniform", (float*)out, places, 0x1p32);
        curandGenerateNormal(generator, (float*)out, 10000, 1, 2), show("normal", (float*)out, places);
        curandGenerateUniformDouble(generator, out, 10000), show("doubles", out, places, 0x1p32);
        curandGenerateNormalDouble(generator, out, 10000, 1, 2), show("normal doubles", out, places);
        curandGenerateLogNormal(generator, (float*)out, 10000, 0, 0.5f), show("log-normal", (float*)out, places);
    }
    curandSetGeneratorOffset(generator, 5002);
    curandGenerateNormal(generator, (float*)out, 10000, 0, 1), show("normal first", (float*)out, places);
    curandDestroyGenerator(generator);
    cudaFree(out);
}
