// Conversion intrinsics saturate by definition, so huge values and NaN are no fault.
#include <cstdio>
#include <cmath>

__global__ void convert(float x) {
    printf("%d %u %.2f\n", __float2int_rn(x), __float2uint_rz(x), __saturatef(x));
    if (!isnan(x)) printf("  %lld %llu %d\n", __float2ll_rd(x), __float2ull_ru(x), __double2int_rz(x));
}

int main() {
    const float inputs[] = {0.75f, -7.5f, 3e9f, -1e30f, INFINITY, NAN};
    for (float x : inputs) {
        convert<<<1, 1>>>(x);
        cudaDeviceSynchronize();
    }
    return 0;
}
