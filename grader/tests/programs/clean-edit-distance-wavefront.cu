// expect: clean
// Each block fills an edit distance table by diagonals, in shared memory that it carves into parts.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define PAIRS 3
#define MAXLEN 24
typedef struct { char a[MAXLEN], b[MAXLEN]; int n, m; } Pair;

__global__ void editDistance(const Pair *pairs, int *result)
{
    extern __shared__ int memory[];
    int (*D)[MAXLEN + 1] = (int (*)[MAXLEN + 1])memory;
    char *b = (char *)&memory[(MAXLEN + 1) * (MAXLEN + 1)];
    const Pair *p = pairs + blockIdx.x;
    int i = threadIdx.x, n = p->n, m = p->m;
    if (i < m) b[i] = p->b[i];
    for (int diagonal = 0; diagonal <= n + m; diagonal++) {
        int j = diagonal - i;
        __syncthreads();
        if (i > n || j < 0 || j > m) continue;
        if (i == 0 || j == 0)
            D[i][j] = i + j;
        else
            D[i][j] = min(min(D[i - 1][j], D[i][j - 1]) + 1, D[i - 1][j - 1] + (p->a[i - 1] != b[j - 1]));
    }
    if (i == n) result[blockIdx.x] = D[n][m];
}

static void setPair(Pair *p, const char *a, const char *b)
{
    strcpy(p->a, a);
    strcpy(p->b, b);
    p->n = (int)strlen(a);
    p->m = (int)strlen(b);
}

int main(void)
{
    Pair pairs[PAIRS], *d_pairs;
    int result[PAIRS], *d_result, k;
    size_t shared = (MAXLEN + 1) * (MAXLEN + 1) * sizeof(int) + MAXLEN;
    setPair(&pairs[0], "kitten", "sitting");
    setPair(&pairs[1], "intention", "execution");
    setPair(&pairs[2], "", "warp");
    cudaMalloc((void **)&d_pairs, sizeof(pairs));
    cudaMalloc((void **)&d_result, sizeof(result));
    cudaMemcpy(d_pairs, pairs, sizeof(pairs), cudaMemcpyHostToDevice);
    editDistance<<<PAIRS, 32, shared>>>(d_pairs, d_result);
    cudaMemcpy(result, d_result, sizeof(result), cudaMemcpyDeviceToHost);
    for (k = 0; k < PAIRS; k++) printf("%d\n", result[k]);
    cudaFree(d_pairs); cudaFree(d_result);
    return 0;
}
