// expect: compile-error
// The kernel reads a global variable that exists only on the host.
#include <stdio.h>
#include <stdlib.h>
#ifdef CORRECTED
__device__ float gravity = -10.0f;
#else
float gravity = -10.0f; // <- here
#endif
typedef struct { float y, vy; } Ball;

__global__ void fall(Ball *b, float dt)
{
    Ball *me = &b[threadIdx.x];
    me->vy += gravity * dt; // <- here
    me->y += me->vy * dt;
}

int main(void)
{
    Ball balls[8], *d_balls;
    int i;
    for (i = 0; i < 8; i++) { balls[i].y = 100.0f + i; balls[i].vy = 0; }
    cudaMalloc((void **)&d_balls, sizeof(balls));
    cudaMemcpy(d_balls, balls, sizeof(balls), cudaMemcpyHostToDevice);
    for (i = 0; i < 4; i++) fall<<<1, 8>>>(d_balls, 0.5f);
    cudaMemcpy(balls, d_balls, sizeof(balls), cudaMemcpyDeviceToHost);
    printf("%.1f\n", balls[7].y);
    cudaFree(d_balls);
    return 0;
}
