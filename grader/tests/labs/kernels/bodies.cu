struct Body {
    float height;
    float2 speed;
};

__global__ void advance(Body* bodies, float step, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) bodies[i].height += bodies[i].speed.y * step;
}
