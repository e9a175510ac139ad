struct Body {
    float position, speed;
};

__global__ void advance(Body* bodies, float step, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) bodies[i].position += bodies[i].speed * step;
}
