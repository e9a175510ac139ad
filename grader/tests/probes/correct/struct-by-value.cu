// Every thread changes its own copy of a padded struct that was passed by value.
#include <cstdio>

struct Job {
    char tag;
    double scale;
    int table[3];
    double *out;
    __device__ double &at(int i) { return out[i]; }
};

__global__ void work(bool negate, Job job, short bias, int n) {
    job.scale += threadIdx.x;
    job.table[threadIdx.x % 3] += bias;
    n -= threadIdx.x;
    job.at(threadIdx.x) = (negate ? -job.scale : job.scale) * job.table[0] + job.tag + n;
}

int main() {
    double h[4];
    Job job = {2, 0.5, {10, 20, 30}, nullptr};
    cudaMalloc(&job.out, sizeof h);
    work<<<1, 4>>>(true, job, 100, 9);
    cudaMemcpy(h, job.out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%g %g %g %g\nhost copy %g %d\n", h[0], h[1], h[2], h[3], job.scale, job.table[0]);
    return 0;
}
