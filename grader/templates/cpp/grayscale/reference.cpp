// The correct grey image on the CPU, with the pixels shared among the cores.

#include <grader_host.h>

#include <algorithm>

grader::Image runOnCpu(const grader::Case& input) {
    const grader::Image image = input.image();
    const size_t pixels = size_t(image.width) * image.height;
    const float gain = input.number("gain");
    grader::Image grey{image.width, image.height, 1, std::vector<unsigned char>(pixels)};
#pragma omp parallel for
    for (size_t i = 0; i < pixels; i++) {
        const unsigned char* pixel = &image.bytes[3 * i];
        const float luma = 0.299f * pixel[0] + 0.587f * pixel[1] + 0.114f * pixel[2];
        grey.bytes[i] = (unsigned char)std::min(gain * luma, 255.0f);
    }
    return grey;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
