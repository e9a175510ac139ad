#pragma once
#include <cuda_runtime.h>

#include <vector>

struct Picture {
    int rows, columns;
    std::vector<uchar4> pixels;
};

Picture readPicture(const char* path);
void writeGrey(const char* path, const std::vector<unsigned char>& grey, int rows, int columns);
void toGrey(const uchar4* d_colour, unsigned char* d_grey, int rows, int columns);
