// A tile is overwritten for the next phase while other threads still read it.
#include <stdio.h>
#define T 16

__global__ void phases(float* out) {
  __shared__ float tile[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  float acc = 0;
  for (int ph = 0; ph < 3; ++ph) {
    tile[ty][tx] = ph * 100 + ty + tx; // expect: race
    __syncthreads();
    for (int k = 0; k < T; ++k)
      acc += tile[k][tx]; // expect: race
  }
  out[ty * T + tx] = acc;
}

int main() {
  float* d;
  cudaMalloc((void**)&d, T * T * sizeof(float));
  phases<<<1, dim3(T, T)>>>(d);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  return 0;
}
