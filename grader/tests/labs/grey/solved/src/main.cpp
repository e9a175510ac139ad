#include <chrono>
#include <iostream>

#include "picture.h"

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: grey INPUT OUTPUT\n";
        return 1;
    }
    const Picture picture = readPicture(argv[1]);
    std::vector<unsigned char> grey(picture.pixels.size());
    uchar4* d_colour;
    unsigned char* d_grey;
    cudaMalloc(&d_colour, grey.size() * sizeof(uchar4));
    cudaMalloc(&d_grey, grey.size());
    cudaMemset(d_grey, 0, grey.size());
    cudaMemcpy(d_colour, picture.pixels.data(), grey.size() * sizeof(uchar4), cudaMemcpyHostToDevice);

    const auto start = std::chrono::steady_clock::now();
    toGrey(d_colour, d_grey, picture.rows, picture.columns);
    cudaDeviceSynchronize();
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    std::cout << "Your code ran in " << taken.count() << " msecs.\n";

    cudaMemcpy(grey.data(), d_grey, grey.size(), cudaMemcpyDeviceToHost);
    writeGrey(argv[2], grey, picture.rows, picture.columns);
    cudaFree(d_colour);
    cudaFree(d_grey);
}
