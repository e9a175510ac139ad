// expect: clean
// Textures in every mode of addressing and filtering, surfaces, and copies in three dimensions.
#include <cstdio>
#include <vector>

constexpr int WIDTH = 8, HEIGHT = 5, DEPTH = 3, SAMPLES = 4096;

__device__ float drawn(unsigned index, unsigned salt, float range) { return ((index * salt >> 12 & 0xffff) / 16384.0f - 1.5f) * range; }

__global__ void sample(cudaTextureObject_t texture, int axes, bool isNormalised, float* out) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const float x = drawn(i, 2654435761u, isNormalised ? 1 : WIDTH), y = drawn(i, 2246822519u, isNormalised ? 1 : HEIGHT);
    const float z = drawn(i, 3266489917u, isNormalised ? 1 : DEPTH);
    out[i] = axes == 1 ? tex1D<float>(texture, x) : axes == 2 ? tex2D<float>(texture, x, y) : tex3D<float>(texture, x, y, z);
}

__global__ void readOthers(cudaTextureObject_t row, cudaTextureObject_t colours, cudaTextureObject_t layers, float* out) {
    const int i = threadIdx.x;
    const uchar4 colour = tex2D<uchar4>(colours, i % 11 - 1, i / 11);
    out[i] = tex1Dfetch<float>(row, i - 2) + colour.x + 3 * colour.w + 5 * tex2DLayered<float>(layers, i % 8 + 0.5f, 1.5f, i % DEPTH);
}

__global__ void mirror(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
    const int x = threadIdx.x, y = threadIdx.y;
    const float sum = surf2Dread<float>(from, 4 * (x + 1), y, cudaBoundaryModeZero) + surf2Dread<float>(from, 4 * x, y - 1, cudaBoundaryModeClamp);
    surf2Dwrite(sum, to, 4 * (WIDTH - 1 - x), y);
}

void show(const float* values, int count) {
    std::vector<float> copy(count);
    cudaMemcpy(copy.data(), values, count * sizeof(float), cudaMemcpyDefault);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += double(copy[i]) * (i % 31 + 1);
    printf(" %.2f", sum);
}

template <class T> cudaArray_t arrayOf(std::vector<T>& values, int axes, unsigned flags = 0) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaMemcpy3DParms copy = {};
    cudaMalloc3DArray(&copy.dstArray, &format, make_cudaExtent(WIDTH, axes > 1 ? HEIGHT : 0, axes > 2 ? DEPTH : 0), flags);
    copy.srcPtr = make_cudaPitchedPtr(values.data(), WIDTH * sizeof(T), WIDTH, HEIGHT);
    copy.extent = make_cudaExtent(WIDTH, axes > 1 ? HEIGHT : 1, axes > 2 ? DEPTH : 1);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return copy.dstArray;
}

cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    return resource;
}

cudaTextureObject_t textureOf(cudaResourceDesc resource, cudaTextureDesc reading = {}) {
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
    return texture;
}

template <class T> void everyMode(std::vector<T> values, cudaTextureReadMode readMode, float* out) {
    for (int axes = 1; axes <= 3; axes++) {
        const cudaArray_t array = arrayOf(values, axes);
        for (int mode = 0; mode < 16; mode++) {
            const auto address = cudaTextureAddressMode(mode % 4);
            cudaTextureDesc reading = {{address, address, address}, cudaTextureFilterMode(mode / 8), readMode};
            reading.normalizedCoords = mode / 4 % 2;
            const cudaTextureObject_t texture = textureOf(resourceOf(array), reading);
            sample<<<SAMPLES / 256, 256>>>(texture, axes, reading.normalizedCoords, out);
            show(out, SAMPLES);
            printf(mode % 4 == 3 ? "\n" : ",");
            cudaDestroyTextureObject(texture);
        }
        cudaFreeArray(array);
    }
}

int main() {
    std::vector<float> floats;
    std::vector<unsigned char> bytes;
    for (int i = 0; i < WIDTH * HEIGHT * DEPTH * 4; i++) bytes.push_back(i * i * 37 % 251), floats.push_back(bytes.back());
    float* out;
    cudaMalloc(&out, SAMPLES * sizeof(float));
    everyMode(floats, cudaReadModeElementType, out);
    everyMode(bytes, cudaReadModeNormalizedFloat, out);

    cudaResourceDesc row = {cudaResourceTypeLinear}, rows = {cudaResourceTypePitch2D};
    row.res.linear = {nullptr, cudaCreateChannelDesc<float>(), 40 * sizeof(float)};
    cudaMalloc(&row.res.linear.devPtr, 40 * sizeof(float));
    cudaMemcpy(row.res.linear.devPtr, floats.data(), 40 * sizeof(float), cudaMemcpyHostToDevice);
    rows.res.pitch2D = {nullptr, cudaCreateChannelDesc<uchar4>(), WIDTH, HEIGHT};
    cudaMallocPitch(&rows.res.pitch2D.devPtr, &rows.res.pitch2D.pitchInBytes, 4 * WIDTH, HEIGHT);
    cudaMemcpy2D(rows.res.pitch2D.devPtr, rows.res.pitch2D.pitchInBytes, bytes.data(), 4 * WIDTH, 4 * WIDTH, HEIGHT, cudaMemcpyHostToDevice);
    const cudaArray_t layers = arrayOf(floats, 3, cudaArrayLayered);
    readOthers<<<1, 64>>>(textureOf(row), textureOf(rows), textureOf(resourceOf(layers)), out);
    show(out, 64);

    const cudaArray_t arrays[] = {arrayOf(floats, 2, cudaArraySurfaceLoadStore), arrayOf(floats, 2, cudaArraySurfaceLoadStore)};
    cudaSurfaceObject_t surfaces[2];
    const cudaResourceDesc resources[] = {resourceOf(arrays[0]), resourceOf(arrays[1])};
    for (int i = 0; i < 2; i++) cudaCreateSurfaceObject(surfaces + i, resources + i);
    mirror<<<1, dim3(WIDTH, HEIGHT)>>>(surfaces[0], surfaces[1]);
    cudaMemcpy2DFromArray(out, 4 * 6, arrays[1], 4, 1, 4 * 6, 4, cudaMemcpyDeviceToDevice);
    show(out, 24);

    cudaMemcpy3DParms copy = {layers, make_cudaPos(1, 2, 1)};
    cudaMalloc3D(&copy.dstPtr, make_cudaExtent(512, 4, 2));
    cudaMemset3D(copy.dstPtr, 0, make_cudaExtent(512, 4, 2));
    copy.dstPos = make_cudaPos(8, 1, 0), copy.extent = make_cudaExtent(6, 3, 2), copy.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3D(&copy);
    show((float*)copy.dstPtr.ptr, 128 * 4 * 2);
    const cudaMemcpy3DParms back = {nullptr, make_cudaPos(8, 1, 1), copy.dstPtr, arrays[0], make_cudaPos(1, 1, 0), {}, make_cudaExtent(4, 2, 1), copy.kind};
    cudaMemcpy3D(&back);
    cudaMemcpyFromArray(out, arrays[0], 0, 0, WIDTH * HEIGHT * sizeof(float), cudaMemcpyDeviceToDevice);
    show(out, WIDTH * HEIGHT);
    printf(" %s\n", cudaGetErrorName(cudaDeviceReset()));
}
