// The negative of an image. The host starts one thread for each pixel.
// Both images hold RGB bytes, interleaved, row after row.

extern "C" __global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    // Your code goes here.
}
