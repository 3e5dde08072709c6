#include "harness.cuh"

#include <cub/device/device_reduce.cuh>
#include <cuda_fp16.h>
#include <numeric>

static Case sum("reduce", [](const Trial& trial) {
    OnGpu<Word> total(1);
    trial.time(CUB_CALL(DeviceReduce::Sum, trial.input, total.data, trial.n), [&] {
        return total.read(1)[0] == std::accumulate(&trial.words[0], &trial.words[0] + trial.n, 0u);
    });
});

static Case argmax("argmax_f32", [](const Trial& trial) {
    const auto units = trial.units();
    OnGpu<float> input(units), most(1);
    OnGpu<long long> index(1);
    trial.time(CUB_CALL(DeviceReduce::ArgMax, input.data, most.data, index.data, trial.n), [&] {
        const auto found = std::max_element(units.begin(), units.end());
        return most.read(1)[0] == *found && index.read(1)[0] == found - units.begin();
    });
});

// The bits of finite halves that are not negative, which are in the same order.
static Case most("max_f16", [](const Trial& trial) {
    const auto bits = trial.mapped([](Word word) { return (unsigned short)(word % 0x7c00); });
    OnGpu<unsigned short> input(bits), most(1);
    trial.time(CUB_CALL(DeviceReduce::Max, (const __half*)input.data, (__half*)most.data, trial.n), [&] {
        return most.read(1)[0] == *std::max_element(bits.begin(), bits.end());
    });
});
