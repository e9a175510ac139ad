// expect: out-of-bounds
// The text is uploaded without its terminating zero, which the kernel looks for.
#include <iostream>
#include <vector>
using namespace std;
#include <string>

__global__ void countLetter(const char *text, int *counts)
{
    int found = 0;
    for (int i = 0; i < 1000 && text[i] != '\0'; i++) // <- here
        if (text[i] == 'a' + threadIdx.x) found++;
    counts[threadIdx.x] = found;
}

int main()
{
    string text = "the quick brown fox jumps over the lazy dog";
#ifdef CORRECTED
    size_t size = text.length() + 1;
#else
    size_t size = text.length(); // <- here
#endif
    char *d_text;
    int *d_counts, counts[26];
    cudaMalloc(&d_text, size); // <- here
    cudaMalloc(&d_counts, sizeof counts);
    cudaMemcpy(d_text, text.c_str(), size, cudaMemcpyHostToDevice);
    countLetter<<<1, 26>>>(d_text, d_counts);
    cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost);
    cout << "o: " << counts['o' - 'a'] << endl;
    cudaFree(d_text); cudaFree(d_counts);
}
