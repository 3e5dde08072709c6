#include "sorted.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cuda_fp16.h>

static Long bits_of(Long key) { return key; }
static Long bits_of(Word key) { return key; }
// None is negative.
static Long bits_of(__half key) { return __half_raw(key).x; }

static Word same(Word word) { return word; }

// As in benches/src/cases/sorts.rs.
static Long long_key(Word word) {
    const Word mixed = (word ^ word >> 15) * 0x9e3779b9u;
    return Long(word) << 32 | Word((mixed << 13 | mixed >> 19) * 0x85ebca6bu);
}

template <class Key> static void keys(const Trial& trial, const std::vector<Key>& given) {
    OnGpu<Key> input(given), output(trial.n);
    trial.time(CUB_CALL(DeviceRadixSort::SortKeys, input.data, output.data, trial.n, 0, 8 * sizeof(Key)),
               [&] { return are_sorted_keys(output, given.data(), trial.n); });
}

template <class Value, class Key> static void pairs(const Trial& trial, const std::vector<Key>& given, int bits = 8 * sizeof(Key)) {
    OnGpu<Key> input(given), output(trial.n);
    OnGpu<Value> values(counting<Value>(trial)), order(trial.n);
    trial.time(CUB_CALL(DeviceRadixSort::SortPairs, input.data, output.data, values.data, order.data, trial.n, 0, bits), [&] {
        const auto sorted = output.read(trial.n);
        const auto indices = order.read(trial.n);
        return is_sorted_copy(
            trial.n, [&](int i) { return Pair(bits_of(sorted[i]), indices[i]); }, [&](int i) { return Pair(bits_of(given[i]), i); },
            [&](Pair pair) { return Pair(pair.first << (64 - bits), pair.second); });
    });
}

static Case cases[] = {
    {"sort_keys", [](const Trial& trial) { keys(trial, trial.mapped(same)); }},
    {"sort_u64_keys", [](const Trial& trial) { keys(trial, trial.mapped(long_key)); }},
    {"sort_pairs", [](const Trial& trial) { pairs<Word>(trial, trial.mapped(same)); }},
    {"sort_pairs_13_bits", [](const Trial& trial) { pairs<Word>(trial, trial.mapped(same), 13); }},
    {"sort_pairs_1024_distinct", [](const Trial& trial) { pairs<Word>(trial, trial.mapped([](Word word) { return word % 1024; })); }},
    {"sort_pairs_u64_values", [](const Trial& trial) { pairs<Long>(trial, trial.mapped(same)); }},
    {"sort_u64_pairs", [](const Trial& trial) { pairs<Word>(trial, trial.mapped(long_key)); }},
    {"sort_pairs_f16", [](const Trial& trial) {
         pairs<Word>(trial, trial.mapped([](Word word) { return __float2half(float(word >> 8) / (1 << 24)); }));
     }},
};
