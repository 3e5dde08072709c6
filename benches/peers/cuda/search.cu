#include "sorted.cuh"

#include <cub/device/device_merge.cuh>
#include <cuda/std/functional>

// As in benches/src/cases/searches.rs.
static std::vector<Word> rising(const Word* words, int n) {
    const Long steps = std::min(0xffffffffull / std::max(n, 1) * 2, 0xffffffffull) / 16 * 15;
    std::vector<Word> keys(n);
    Long key = 0;
    for (int i = 0; i < n; i++) keys[i] = key = std::min(key + words[i] % steps, 0xffffffffull);
    return keys;
}

static Case merge("merge", [](const Trial& trial) {
    const int middle = trial.n / 2;
    auto both = rising(trial.words.data(), middle);
    const auto right_keys = rising(trial.words.data() + middle, trial.n - middle);
    OnGpu<Word> left(both), right(right_keys), output(trial.n);
    both.insert(both.end(), right_keys.begin(), right_keys.end());
    trial.time(CUB_CALL(DeviceMerge::MergeKeys, left.data, middle, right.data, trial.n - middle, output.data, cuda::std::less<>()),
               [&] { return are_sorted_keys(output, both.data(), trial.n); });
});

#if __has_include(<cub/device/device_find.cuh>)

#include <cub/device/device_find.cuh>

static Case lower_bound("lower_bound", [](const Trial& trial) {
    const int needles = trial.n / 4;
    const auto keys = rising(trial.words.data(), trial.n);
    OnGpu<Word> input(keys), output(needles);
    trial.time(CUB_CALL(DeviceFind::LowerBound, input.data, trial.n, trial.input, needles, output.data, cuda::std::less<>()), [&] {
        const auto found = output.read(needles);
        for (int i = 0; i < needles; i++) {
            const Word at = found[i], needle = trial.words[i];
            if (at > keys.size() || (at > 0 && keys[at - 1] >= needle) || (at < keys.size() && keys[at] < needle)) return false;
        }
        return true;
    });
});

#endif
