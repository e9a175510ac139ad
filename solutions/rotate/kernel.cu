// Turns a picture clockwise about its centre. Each thread asks where its pixel of `out` comes from.

// `picture` has normalised coordinates, and gives each colour as a float from 0 to 1. `out` holds RGB bytes.
extern "C" __global__ void rotatePicture(cudaTextureObject_t picture, unsigned char* out, int width, int height,
                                         float radians) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    // This pixel, as seen from the centre of the picture.
    const float dx = x + 0.5f - width / 2.0f, dy = y + 0.5f - height / 2.0f;

    // Where it comes from, in pixels.
    const float c = cosf(radians), s = sinf(radians);
    const float sourceX = width / 2.0f + (c * dx + s * dy), sourceY = height / 2.0f + (c * dy - s * dx);

    const float4 colour = tex2D<float4>(picture, sourceX / width, sourceY / height);
    unsigned char* pixel = &out[3 * (y * width + x)];
    pixel[0] = lrintf(255 * colour.x);
    pixel[1] = lrintf(255 * colour.y);
    pixel[2] = lrintf(255 * colour.z);
}
