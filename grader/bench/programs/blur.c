// tp0's kernel as a plain loop over the pixels. Prints the median of nine passes.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((noinline)) void blur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int sum[3] = {0, 0, 0};
            int count = 0;
            for (int ny = y - radius; ny <= y + radius; ny++) {
                for (int nx = x - radius; nx <= x + radius; nx++) {
                    if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
                    const int neighbour = (ny * width + nx) * 3;
                    for (int c = 0; c < 3; c++) sum[c] += in[neighbour + c];
                    count++;
                }
            }
            for (int c = 0; c < 3; c++) out[(y * width + x) * 3 + c] = sum[c] / count;
        }
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static int ascending(const void* a, const void* b) { return (*(double*)a > *(double*)b) - (*(double*)a < *(double*)b); }

int main(int count, char** words) {
    if (count != 4) return 2;
    const int width = atoi(words[1]), height = atoi(words[2]), size = 3 * width * height;
    unsigned char *in = malloc(size), *out = malloc(size);
    for (int i = 0; i < size; i++) in[i] = rand();
    double times[9];
    for (int run = 0; run < 9; run++) {
        const double began = now();
        blur(in, out, width, height, atoi(words[3]));
        times[run] = now() - began;
    }
    qsort(times, 9, sizeof *times, ascending);
    printf("seconds %g for a first byte of %d\n", times[4], out[0]);
}
