// expect: out-of-bounds|host-misuse
// The struct is copied to the device while its member still points to host memory.
#include <stdio.h>
#include <stdlib.h>
typedef struct { int width, height; float *elements; } Matrix;

__global__ void scale(Matrix *m, float k)
{
    int col = threadIdx.x, row = blockIdx.x;
    if (row < m->height && col < m->width)
        m->elements[row * m->width + col] *= k; // <- here
}

int main(void)
{
    Matrix h, staged, *d_m;
    float *d_elements;
    int i;
    size_t bytes = 12 * 20 * sizeof(float);
    h.width = 20; h.height = 12;
    h.elements = (float *)malloc(bytes);
    for (i = 0; i < 240; i++) h.elements[i] = (float)i;
    cudaMalloc((void **)&d_m, sizeof(Matrix));
    cudaMalloc((void **)&d_elements, bytes);
    cudaMemcpy(d_elements, h.elements, bytes, cudaMemcpyHostToDevice);
    staged = h;
    staged.elements = d_elements;
#ifdef CORRECTED
    cudaMemcpy(d_m, &staged, sizeof(Matrix), cudaMemcpyHostToDevice);
#else
    cudaMemcpy(d_m, &h, sizeof(Matrix), cudaMemcpyHostToDevice); // <- here
#endif
    scale<<<12, 32>>>(d_m, 2.0f);
    cudaMemcpy(h.elements, staged.elements, bytes, cudaMemcpyDeviceToHost);
    printf("%.0f\n", h.elements[239]);
    cudaFree(d_elements); cudaFree(d_m); free(h.elements);
    return 0;
}
