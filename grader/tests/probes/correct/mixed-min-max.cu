// min and max on mixed types: signed with unsigned is unsigned, float with double is double.
#include <cstdio>
#include <cmath>

__global__ void compare(int neg, float f, float nan) {
    unsigned char pixel = 200;
    size_t big = 1ull << 40;
    printf("%u %u\n", min(neg, blockDim.x), max(threadIdx.x, neg));
    printf("%d %d\n", min(pixel + 100, 255), max(pixel, neg));
    printf("%lld %llu %llu\n", min(-1ll, 5ll), min(-1ll, 5ull), (unsigned long long)max(big, (size_t)3));
    printf("%g %g %d\n", min(f, 2.0), max(0.25, f), (int)sizeof(max(f, 1.0)));
    printf("%g %g %g\n", fminf(nan, f), max(nan, f), min(f, nan));
    printf("%d %g %u\n", abs(neg), abs(-f), umin(3u, 4u));
}

int main() {
    compare<<<1, 1>>>(-3, 1.5f, NAN);
    cudaDeviceSynchronize();
    return 0;
}
