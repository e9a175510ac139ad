// The correct count on the CPU, with the text shared among the cores.

#include <grader_host.h>

std::vector<unsigned int> runOnCpu(const grader::Case& input) {
    const std::vector<unsigned char> text = input.array<unsigned char>(0);
    const int letter = input.integer("letter");
    unsigned int total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (size_t i = 0; i < text.size(); i++) total += text[i] == letter;
    return {total};
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnCpu); }
