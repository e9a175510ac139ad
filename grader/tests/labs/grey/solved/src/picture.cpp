#include "picture.h"

#include <cstdio>
#include <cstdlib>

Picture readPicture(const char* path) {
    Picture picture;
    FILE* file = fopen(path, "rb");
    if (!file || fscanf(file, "P6 %d %d 255", &picture.columns, &picture.rows) != 2) {
        fprintf(stderr, "cannot read %s\n", path);
        exit(1);
    }
    fgetc(file);
    picture.pixels.resize(picture.rows * picture.columns, make_uchar4(0, 0, 0, 255));
    for (uchar4& pixel : picture.pixels) {
        if (fread(&pixel, 1, 3, file) != 3) exit(1);
    }
    fclose(file);
    return picture;
}

void writeGrey(const char* path, const std::vector<unsigned char>& grey, int rows, int columns) {
    FILE* file = fopen(path, "wb");
    fprintf(file, "P5\n%d %d\n255\n", columns, rows);
    fwrite(grey.data(), 1, grey.size(), file);
    fclose(file);
}
