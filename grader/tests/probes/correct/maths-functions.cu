// Library maths and its fast intrinsics, to four significant digits.
#include <cstdio>
#include <cmath>

__global__ void maths(float x, double y) {
    float s, c;
    sincosf(x, &s, &c);
    printf("%.4g %.4g %.4g %.4g %.4g\n", s, c, tanf(x), atan2f(x, 2.f), tanhf(x));
    printf("%.4g %.4g %.4g %.4g %.4g\n", sqrtf(x), rsqrtf(x), cbrtf(x), hypotf(x, 3.f), powf(x, 2.5f));
    printf("%.4g %.4g %.4g %.4g %.4g\n", expf(x), exp10f(x), log2f(x), erff(x), normcdff(x));
    printf("%.4g %.4g %.4g %.4g %.4g\n", __sinf(x), __cosf(x), __expf(x), __logf(x), __fdividef(1.f, x));
    printf("%.4g %.4g %.4g %.4g\n", sinpif(x), cospif(x), norm3df(x, 1.f, 2.f), __powf(x, 3.f));
    printf("%.4g %.4g %.4g %.4g\n", sqrt(y), rsqrt(y), log(y), fmod(y, 1.0));
    printf("%g %g %g %g %g\n", floor(-y), ceil(-y), trunc(-y), round(y), rint(y));
}

int main() {
    maths<<<1, 1>>>(0.7f, 2.5);
    cudaDeviceSynchronize();
    return 0;
}
