#include "course.h"

__global__ void add(const float* a, const float* b, float* sum, int length) {
    //@@ Add the vectors here.
}

int main(int argc, char** argv) {
    Options options = readOptions(argc, argv);
    std::vector<float> a = readInput(options, 0), b = readInput(options, 1), sum(a.size());
    printf("The input length is %zu\n", a.size());

    //@@ Allocate the device's memory, and copy the inputs there.

    //@@ Launch the kernel.

    //@@ Copy the result back, and free the device's memory.

    submit(options, sum);
}
