__global__ void negate(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = -in[i];
}

void negateAll(const int* d_in, int* d_out, int n) { negate<<<(n + 127) / 128, 128>>>(d_in, d_out, n); }
