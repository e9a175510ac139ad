// expect: driver-error
// The host copies from memory that a kernel has allocated.
__global__ void make(int** place) { *place = new int(7); }
int main() {
    int **place, *made, value;
    cudaMalloc(&place, sizeof *place);
    make<<<1, 1>>>(place);
    cudaMemcpy(&made, place, sizeof made, cudaMemcpyDeviceToHost);
    cudaMemcpy(&value, made, sizeof value, cudaMemcpyDeviceToHost); // <- here
    cudaFree(place);
}
