// expect: clean
// Every value of the two floats of 16 bits goes through their arithmetic and their conversions.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

constexpr int SUMS = 12;

__device__ unsigned bits(half value) { return __hisnan(value) ? 1 : __half_as_ushort(value); }
__device__ unsigned bits(nv_bfloat16 value) { return __hisnan(value) ? 1 : __bfloat16_as_ushort(value); }

__global__ void everyValue(unsigned* sums) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = i * 40503u & 0xffff, k = i * 12345u & 0xffff;
    const half a = __ushort_as_half(i), b = __ushort_as_half(j), c = __ushort_as_half(k);
    const nv_bfloat16 p = __ushort_as_bfloat16(i), q = __ushort_as_bfloat16(j);
    const float wide = __uint_as_float(i * 0x9e3779b1u & 0x8fffffff | 0x30000000) * 4096;
    const half2 pair = __hfma2(__halves2half2(a, b), __float2half2_rn(0.75f), __lowhigh2highlow(make_half2(a, c)));
    const unsigned results[SUMS] = {
        bits(a + b) + 3 * bits(a - b), bits(a * b), bits(__hfma(a, b, c)), bits(__low2half(pair)) + 3 * bits(pair.y),
        bits(__float2half(wide)) + 3 * bits(__float2half_rz(wide)) + 5 * bits(__float2half_rd(wide)) + 7 * bits(__float2half_ru(wide)),
        __half2int_rn(a) + 3u * __half2short_rz(a) + 5 * __half2uint_ru(a), bits(__int2half_rn(i * 3 - 70000)),
        (a < b) + 2u * __hgeu(a, b) + 4 * __hne(a, b) + 8 * (__hisinf(a) + 1), bits(hfloor(a)) + 3 * bits(hsqrt(a)) + 5 * bits(__hmax(a, b)),
        bits(p + q) + 3 * bits(p * q), bits(__float2bfloat16(wide)) + 3 * bits(__float2bfloat16_rz(wide)), bits(__shfl_xor_sync(~0u, a, 5)),
    };
    for (int sum = 0; sum < SUMS; sum++) atomicAdd(sums + sum, results[sum] * (i | 1));
}

__global__ void others(half* total, cuFloatComplex* quotient) {
    atomicAdd(total, __float2half(0.5f * threadIdx.x));
    if (threadIdx.x == 0) *quotient = cuCdivf(cuCmulf(make_cuComplex(1, 2), cuConjf(make_cuComplex(3, -1))), make_cuComplex(0, 2));
}

int main() {
    struct Results {
        unsigned sums[SUMS];
        cuFloatComplex quotient;
        half total;
    } results, *there;
    cudaMalloc(&there, sizeof results);
    cudaMemset(there, 0, sizeof results);
    everyValue<<<256, 256>>>(there->sums);
    others<<<1, 40>>>(&there->total, &there->quotient);
    cudaMemcpy(&results, there, sizeof results, cudaMemcpyDeviceToHost);
    for (unsigned sum : results.sums) printf("%u\n", sum);
    printf("%g %g %g\n", __half2float(results.total), cuCrealf(results.quotient), cuCimagf(results.quotient));
    cudaFree(there);
}
