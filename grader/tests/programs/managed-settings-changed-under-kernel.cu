// expect: race|host-misuse
// The host changes a managed setting for the next launch while the previous launch may still be reading it.
#include <cstdio>

struct Settings { int row, gain; };

__global__ void render(const Settings *s, int *out) { out[s->row * 64 + threadIdx.x] = s->gain * (int)threadIdx.x; }

int main() {
    Settings *s;
    int *out;
    cudaMallocManaged(&s, sizeof *s);
    cudaMallocManaged(&out, 3 * 64 * sizeof(int));
    for (int r = 0; r < 3; r++) {
#ifdef CORRECTED
        cudaDeviceSynchronize();
        *s = Settings{r, r + 2};
#else
        *s = Settings{r, r + 2}; // <- here
#endif
        render<<<1, 64>>>(s, out);
    }
    cudaDeviceSynchronize();
    printf("%d %d %d\n", out[1], out[65], out[129]);
    cudaFree(s);
    cudaFree(out);
}
