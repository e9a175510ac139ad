// expect: out-of-bounds
// The output of a transform is shorter than its input.
#include <thrust/device_vector.h>
#include <thrust/transform.h>

#include <cstdio>
int main() {
    thrust::device_vector<int> in(100, 3);
#ifdef CORRECTED
    thrust::device_vector<int> out(100);
#else
    thrust::device_vector<int> out(99);
#endif
    thrust::transform(in.begin(), in.end(), out.begin(), thrust::negate<int>()); // <- here
    printf("%d\n", int(out[98]));
}
