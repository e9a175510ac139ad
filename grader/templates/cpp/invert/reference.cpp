// The correct negative on the CPU, with the bytes shared among the cores.

#include <grader_host.h>

grader::Image runOnCpu(const grader::Case& input) {
    grader::Image image = input.image();
    unsigned char* const bytes = image.bytes.data();
    const size_t size = image.bytes.size();
#pragma omp parallel for simd
    for (size_t i = 0; i < size; i++) bytes[i] = 255 - bytes[i];
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
