// Sorts are checked in linear time, since the host would take far longer to sort.

#include "harness.cuh"

#include <cub/device/device_radix_sort.cuh>

using Long = unsigned long long;

// Whether `found(i)` ascends, and has the same fingerprint as `given(i)`.
template <class Found, class Given> static bool is_sorted_copy(int n, Found found, Given given) {
    const auto mix = [](Long word) { return (word ^ word >> 29) * 0x9e3779b97f4a7c15ull * (word | 1); };
    Long difference = 0;
    for (int i = 0; i < n; i++) {
        if (i > 0 && found(i) < found(i - 1)) return false;
        difference += mix(found(i)) - mix(given(i));
    }
    return difference == 0;
}

static Case keys("sort_keys", [](const Trial& trial) {
    OnGpu<Word> output(trial.n);
    trial.time(CUB_CALL(DeviceRadixSort::SortKeys, trial.input, output.data, trial.n, 0, 32), [&] {
        const auto sorted = output.read(trial.n);
        return is_sorted_copy(trial.n, [&](int i) { return sorted[i]; }, [&](int i) { return trial.words[i]; });
    });
});

// The values count up, so a stable sort puts the pairs themselves in order.
static Case pairs("sort_pairs", [](const Trial& trial) {
    OnGpu<Word> values(trial.mapped([i = 0u](Word) mutable { return i++; })), keys(trial.n), order(trial.n);
    trial.time(CUB_CALL(DeviceRadixSort::SortPairs, trial.input, keys.data, values.data, order.data, trial.n, 0, 32), [&] {
        const auto high = keys.read(trial.n), low = order.read(trial.n);
        const auto found = [&](int i) { return Long(high[i]) << 32 | low[i]; };
        return is_sorted_copy(trial.n, found, [&](int i) { return Long(trial.words[i]) << 32 | i; });
    });
});
