// Turns a picture on the GPU, through a texture.

#include <grader_host.h>

#include "kernel.cu"

// Puts the picture in a CUDA array. A texel cannot have three channels, so each gets a fourth.
cudaArray_t upload(const grader::Image& image) {
    std::vector<uchar4> texels(size_t(image.width) * image.height);
    for (size_t i = 0; i < texels.size(); i++) {
        texels[i] = make_uchar4(image.bytes[3 * i], image.bytes[3 * i + 1], image.bytes[3 * i + 2], 255);
    }
    const size_t rowBytes = image.width * sizeof(uchar4);

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaArray_t array;
    CUDA_CHECK(cudaMallocArray(&array, &format, image.width, image.height));
    // After the source come its pitch, and then the width and the height of what is copied.
    CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), rowBytes, rowBytes, image.height, cudaMemcpyHostToDevice));
    return array;
}

// A texture object is the array, together with the way in which it is read.
cudaTextureObject_t textureOf(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;

    cudaTextureDesc reading = {};
    reading.readMode = cudaReadModeNormalizedFloat;
    reading.normalizedCoords = 1;
    reading.addressMode[0] = reading.addressMode[1] = cudaAddressModeMirror;
    reading.filterMode = cudaFilterModeLinear;

    cudaTextureObject_t texture;
    CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
    return texture;
}

grader::Image runOnGpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int width = image.width, height = image.height;
    const float radians = input.number("degrees") * M_PI / 180;

    const cudaArray_t array = upload(image);
    const cudaTextureObject_t texture = textureOf(array);
    unsigned char* d_out;
    CUDA_CHECK(cudaMalloc(&d_out, image.bytes.size()));

    const dim3 block(16, 16);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    rotatePicture<<<grid, block>>>(texture, d_out, width, height, radians);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(image.bytes.data(), d_out, image.bytes.size(), cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaDestroyTextureObject(texture));
    CUDA_CHECK(cudaFreeArray(array));
    CUDA_CHECK(cudaFree(d_out));
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
