// Sizes and alignments of the vector types agree between host and device.
#include <cstdio>
#define SHOW(T) printf(#T " %d/%d ", (int)sizeof(T), (int)alignof(T))

struct Mixed { char tag; float4 v; short2 s; };
struct __align__(16) Padded { float x, y, z; };

__host__ __device__ void layout() {
    SHOW(char2); SHOW(uchar3); SHOW(uchar4); SHOW(short2); SHOW(short3); SHOW(ushort4);
    SHOW(int1); SHOW(int2); SHOW(int3); SHOW(uint4); SHOW(long2); SHOW(ulonglong2);
    SHOW(float2); SHOW(float3); SHOW(float4); SHOW(double2); SHOW(double3);
    SHOW(dim3); SHOW(Mixed); SHOW(Padded);
    printf("\n");
}

__global__ void onDevice() { layout(); }

int main() {
    layout();
    onDevice<<<1, 1>>>();
    cudaDeviceSynchronize();
    return 0;
}
