#include "sorted.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <tuple>

static void segments(const Trial& trial, int width) {
    const int n = trial.n, count = (n + width - 1) / width;
    std::vector<int> starts(count + 1);
    for (int segment = 0; segment <= count; segment++) starts[segment] = std::min(segment * width, n);
    OnGpu<int> offsets(starts);
    OnGpu<Word> values(counting<Word>(trial)), keys(n), order(n);
    const auto is_right = [&] {
        const auto sorted = keys.read(n), indices = order.read(n);
        return is_sorted_copy(
            n, [&](int i) { return Pair(sorted[i], indices[i]); }, [&](int i) { return Pair(trial.words[i], i); },
            [&](Pair pair) { return std::tuple(Word(pair.second) / Word(width), pair.first, pair.second); });
    };
    trial.time(CUB_CALL(DeviceSegmentedSort::StableSortPairs, trial.input, keys.data, values.data, order.data, n, count,
                        offsets.data, offsets.data + 1), is_right);
    // This gives each segment a workgroup, which suits only long ones.
    if (width > 4096) {
        trial.time(CUB_CALL(DeviceSegmentedRadixSort::SortPairs, trial.input, keys.data, values.data, order.data, n, count,
                            offsets.data, offsets.data + 1, 0, 32), is_right);
    }
}

static Case cases[] = {
    {"segment_sort_pairs_32", [](const Trial& trial) { segments(trial, 32); }},
    {"segment_sort_pairs_1024", [](const Trial& trial) { segments(trial, 1024); }},
    {"segment_sort_pairs_131072", [](const Trial& trial) { segments(trial, 131072); }},
};
