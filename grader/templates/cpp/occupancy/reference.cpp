// The correct result on the CPU, with the rows shared among the cores.

#include <grader_host.h>

#include <algorithm>

void stretchRow(unsigned char* row, int width) {
    int brightest = 1;
    for (int x = 0; x < width; x++) brightest = std::max<int>(brightest, row[x]);
    for (int x = 0; x < width; x++) row[x] = row[x] * 255 / brightest;
}

grader::Image runOnCpu(const grader::Case& input) {
    grader::Image image = input.image();
#pragma omp parallel for
    for (int y = 0; y < image.height; y++) stretchRow(&image.bytes[size_t(y) * image.width], image.width);
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
