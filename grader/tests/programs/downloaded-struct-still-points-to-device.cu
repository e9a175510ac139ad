// expect: crash|host-misuse
// The struct is downloaded but its array is not, so the host follows a device pointer.
#include <iostream>
#include <vector>
using namespace std;
struct Polyline { int count; float2 *points; };

__global__ void trace(Polyline *p, int n)
{
    int i = threadIdx.x;
    if (i == 0) p->count = n;
    if (i < n) p->points[i] = make_float2(i, i * i);
}

int main()
{
    Polyline shell = {0, 0}, result, *d_line;
    cudaMalloc(&shell.points, 16 * sizeof(float2));
    cudaMalloc(&d_line, sizeof(Polyline));
    cudaMemcpy(d_line, &shell, sizeof shell, cudaMemcpyHostToDevice);
    trace<<<1, 32>>>(d_line, 16);
    cudaMemcpy(&result, d_line, sizeof result, cudaMemcpyDeviceToHost); // <- here
    vector<float2> local(result.count);
    float total = 0;
#ifdef CORRECTED
    cudaMemcpy(local.data(), result.points, result.count * sizeof(float2), cudaMemcpyDeviceToHost);
    for (int i = 0; i < result.count; i++) total += local[i].y;
#else
    for (int i = 0; i < result.count; i++) total += result.points[i].y; // <- here
#endif
    cout << total << endl;
    cudaFree(shell.points);
    cudaFree(d_line);
}
