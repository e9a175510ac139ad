// expect: clean
// Thrust's containers, iterators and algorithms, with functors of the program's own.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <iostream>
#include <list>

struct Odd {
    __host__ __device__ bool operator()(int x) const { return x % 2; }
};
struct Square {
    __host__ __device__ long operator()(int x) const { return long(x) * x; }
};
struct Draw {
    __device__ int operator()(int index) const {
        thrust::default_random_engine engine(7);
        engine.discard(index);
        return engine() % 1000;
    }
};
struct Point {
    float x;
    char tag;
};
struct ByX {
    __device__ bool operator()(const Point& a, const Point& b) const { return a.x < b.x; }
};

template <class V> void show(const char* name, const V& values, size_t count = -1) {
    const thrust::host_vector<typename V::value_type> copy = values;
    count = std::min(count, copy.size());
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += double(copy[i]) * (i % 31 + 1);
    printf("%s %zu %.2f\n", name, count, sum);
}

__global__ void rowSums(const int* rows, int* sums) {
    sums[threadIdx.x] = thrust::reduce(thrust::seq, rows + 10 * threadIdx.x, rows + 10 * (threadIdx.x + 1));
}

int main() {
    const int n = 20000;
    const thrust::counting_iterator<int> zero(0);
    thrust::device_vector<int> a(n), b(n, 1), c(n);
    thrust::transform(zero, zero + n, a.begin(), Draw());
    show("transform", a);
    a[3] = -5;
    a[4] = a[3];
    std::cout << a[4] << ' ' << thrust::reduce(a.begin(), a.end()) << ' ' << thrust::count_if(a.begin(), a.end(), Odd()) << ' '
              << thrust::transform_reduce(a.begin(), a.end(), Square(), 0L, thrust::plus<long>()) << ' '
              << thrust::inner_product(a.begin(), a.end(), b.begin(), 0) << ' ' << thrust::max_element(a.begin(), a.end()) - a.begin() << ' '
              << *thrust::min_element(a.begin(), a.end()) << ' ' << thrust::find(a.begin(), a.end(), 17) - a.begin() << '\n';

    thrust::inclusive_scan(a.begin(), a.end(), c.begin());
    show("inclusive", c);
    thrust::exclusive_scan(b.begin(), b.end(), b.begin(), 4);
    show("exclusive", b);
    show("copy_if", c, thrust::copy_if(a.begin(), a.end(), c.begin(), Odd()) - c.begin());

    thrust::sequence(b.begin(), b.end());
    thrust::stable_sort_by_key(a.begin(), a.end(), b.begin());
    show("keys", a), show("values", b);
    thrust::gather(b.begin(), b.end(), a.begin(), c.begin());
    show("gather", c);
    const auto ends = thrust::reduce_by_key(a.begin(), a.end(), thrust::make_constant_iterator(1), thrust::make_discard_iterator(), c.begin());
    show("runs", c, ends.second - c.begin());
    thrust::upper_bound(a.begin(), a.end(), zero, zero + 100, c.begin());
    thrust::adjacent_difference(c.begin(), c.begin() + 100, c.begin());
    show("histogram", c, 100);
    a.erase(thrust::unique(a.begin(), a.end()), a.end());
    show("union", c, thrust::set_union(a.begin(), a.end(), zero + 900, zero + 1200, c.begin()) - c.begin());
    show("merge", c, thrust::merge(a.begin(), a.end(), zero, zero + 50, c.begin()) - c.begin());
    thrust::stable_partition(a.begin(), a.end(), Odd());
    a.push_back(3);
    show("partition", a);
    show("remove", a, thrust::remove_if(a.begin(), a.end(), Odd()) - a.begin());

    const std::list<double> listed = {2.5, -1, 0.25, -7, 3};
    thrust::device_vector<float> floats(listed.begin(), listed.end());
    thrust::sort(floats.begin(), floats.end(), thrust::greater<float>());
    thrust::copy(floats.begin(), floats.end(), std::ostream_iterator<float>(std::cout, " "));
    const auto pairs = thrust::make_zip_iterator(thrust::make_tuple(floats.begin(), zero));
    thrust::for_each(pairs, pairs + 5, [] __device__(thrust::tuple<float&, int> pair) { thrust::get<0>(pair) *= thrust::get<1>(pair); });
    show("for_each", floats);

    thrust::host_vector<Point> points(300);
    for (int i = 0; i < 300; i++) points[i] = {float(i * 37 % 11), char('a' + i % 26)};
    thrust::device_vector<Point> sorted = points;
    thrust::stable_sort(sorted.begin(), sorted.end(), ByX());
    points = sorted;
    printf("%c%c%c\n", points[0].tag, points[150].tag, points[299].tag);

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    const thrust::device_ptr<int> sums = thrust::device_malloc<int>(4);
    rowSums<<<1, 4, 0, stream>>>(thrust::raw_pointer_cast(b.data()), sums.get());
    printf("%d\n", thrust::reduce(thrust::cuda::par.on(stream), sums.get(), sums.get() + 4, 0, thrust::maximum<int>()));
    thrust::device_free(sums);
    cudaStreamDestroy(stream);

    const thrust::device_vector<thrust::complex<float>> roots(4, thrust::complex<float>(0, 1));
    std::cout << thrust::reduce(roots.begin(), roots.end(), thrust::complex<float>(1), thrust::multiplies<thrust::complex<float>>()).real() << '\n';
}
