// The first thread reads its left neighbour, before the start of the array.
#include <cstdio>

__global__ void smooth(const int *in, int *out, int n) {
  int i = threadIdx.x;
  int left = in[i - 1]; // expect: out-of-bounds
  int right = i + 1 < n ? in[i + 1] : 0;
  out[i] = (left + in[i] + right) / 3;
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 50 * sizeof(int));
  cudaMalloc(&out, 50 * sizeof(int));
  cudaMemset(in, 0, 50 * sizeof(int));
  smooth<<<1, 50>>>(in, out, 50);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  return 0;
}
