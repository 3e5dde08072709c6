#include "harness.cuh"

#include <cub/device/device_scan.cuh>

template <class T> static bool is_scan(const std::vector<T>& sums, const std::vector<T>& items) {
    T sum = 0;
    for (size_t i = 0; i < sums.size(); sum += items[i++]) {
        if (sums[i] != sum) return false;
    }
    return true;
}

static Case words("scan", [](const Trial& trial) {
    OnGpu<Word> output(trial.n);
    trial.time(CUB_CALL(DeviceScan::ExclusiveSum, trial.input, output.data, trial.n), [&] {
        return is_scan(output.read(trial.n), trial.words);
    });
});

static Case in_place("scan_in_place", [](const Trial& trial) {
    OnGpu<Word> both(trial.words);
    trial.time(CUB_CALL(DeviceScan::ExclusiveSum, both.data, trial.n), [&] {
        return is_scan(both.read(trial.n), trial.words);
    });
});

static Case longs("scan_u64", [](const Trial& trial) {
    const auto items = trial.mapped([](Word word) { return word * 0x100000001ull; });
    OnGpu<unsigned long long> input(items), output(trial.n);
    trial.time(CUB_CALL(DeviceScan::ExclusiveSum, input.data, output.data, trial.n), [&] {
        return is_scan(output.read(trial.n), items);
    });
});

static Case floats("scan_f32", [](const Trial& trial) {
    const auto units = trial.units();
    OnGpu<float> input(units), output(trial.n);
    trial.time(CUB_CALL(DeviceScan::ExclusiveSum, input.data, output.data, trial.n), [&] {
        const auto sums = output.read(trial.n);
        double exact = 0;
        for (int i = 0; i < trial.n; exact += units[i++]) {
            if (!is_near(sums[i], exact)) return false;
        }
        return true;
    });
});
