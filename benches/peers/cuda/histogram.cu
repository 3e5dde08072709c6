#include "harness.cuh"

#include <cub/device/device_histogram.cuh>
#include <thrust/iterator/transform_iterator.h>

// Times `keys`, whose 256 bins from 0 to `end` are the top byte of each word.
template <class Keys, class Level> static void count(const Trial& trial, Keys keys, Level end) {
    std::vector<Word> expected(256);
    for (int i = 0; i < trial.n; i++) expected[trial.words[i] >> 24]++;
    OnGpu<Word> counts(256);
    trial.time(CUB_CALL(DeviceHistogram::HistogramEven, keys, counts.data, 257, Level(0), end, trial.n), [&] {
        return counts.read(256) == expected;
    });
}

template <class T> struct Cast {
    __host__ __device__ T operator()(Word word) const { return T(word); }
};

// CUB divides each integer key in 64 bits, unless it is told that the key is a byte or a float.
static Case words("histogram", [](const Trial& trial) {
    OnGpu<Word> keys(trial.mapped([](Word word) { return word >> 24; }));
    count(trial, keys.data, 256u);
    count(trial, thrust::make_transform_iterator(keys.data, Cast<float>()), 256.f);
    count(trial, thrust::make_transform_iterator(keys.data, Cast<unsigned char>()), 256);
});

static Case bytes("histogram_256_u8", [](const Trial& trial) {
    OnGpu<unsigned char> keys(trial.mapped([](Word word) { return (unsigned char)(word >> 24); }));
    count(trial, keys.data, 256);
});

static Case floats("histogram_256_f32", [](const Trial& trial) {
    OnGpu<float> keys(trial.units());
    count(trial, keys.data, 1.f);
});
