// expect: host-misuse|out-of-bounds
// The result vector is sized for the input, although the kernel's output is twice as long.
#include <iostream>
#include <vector>
using namespace std;
namespace audio {
__global__ void upsample(const short *in, short *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 2 * n) out[i] = in[i / 2];
}

vector<short> doubleRate(const vector<short> &in)
{
    int n = in.size();
    short *d_in, *d_out;
    cudaMalloc(&d_in, n * sizeof(short));
    cudaMalloc(&d_out, 2 * n * sizeof(short));
    cudaMemcpy(d_in, in.data(), n * sizeof(short), cudaMemcpyHostToDevice);
    upsample<<<(2 * n + 127) / 128, 128>>>(d_in, d_out, n);
#ifdef CORRECTED
    vector<short> out(2 * n);
#else
    vector<short> out(n); // <- here
#endif
    cudaMemcpy(out.data(), d_out, 2 * n * sizeof(short), cudaMemcpyDeviceToHost); // <- here
    cudaFree(d_in);
    cudaFree(d_out);
    return out;
}
}

int main()
{
    vector<short> samples;
    for (short i = 0; i < 300; i++) samples.push_back(i);
    vector<short> r = audio::doubleRate(samples);
    cout << r.size() << " " << r.back() << endl;
}
