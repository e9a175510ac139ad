// Counts the bytes of `text` that equal `letter`. Each thread looks at one byte,
// and each block leaves the number that it found in `counts`.

extern "C" __global__ void countChars(const unsigned char* text, unsigned int* counts, int length, int letter) {
    __shared__ unsigned int found;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (threadIdx.x == 0) found = 0;

    const bool matches = i < length && text[i] == letter;
    __syncthreads();

    if (matches) atomicAdd(&found, 1);
    __syncthreads();

    if (threadIdx.x == 0) counts[blockIdx.x] = found;
}
