#include "harness.cuh"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

struct UpperHalf {
    __host__ __device__ bool operator()(Word word) const { return word >= 0x80000000u; }
};

// The words of one half, in order.
static std::vector<Word> half_of(const Trial& trial, bool upper) {
    std::vector<Word> kept(trial.n + 1);
    size_t len = 0;
    for (int i = 0; i < trial.n; len += UpperHalf()(trial.words[i++]) == upper) kept[len] = trial.words[i];
    kept.resize(len);
    return kept;
}

template <class Flag> static void flagged(const Trial& trial) {
    OnGpu<Flag> flags(trial.mapped([](Word word) { return Flag(word >> 31); }));
    OnGpu<Word> output(trial.n), count(1);
    trial.time(CUB_CALL(DeviceSelect::Flagged, trial.input, flags.data, output.data, count.data, trial.n), [&] {
        return output.read(count.read(1)[0]) == half_of(trial, true);
    });
}

static Case flags("compact_flags", flagged<Word>);
static Case byte_flags("compact_byte_flags", flagged<unsigned char>);

static Case predicate("compact_predicate", [](const Trial& trial) {
    OnGpu<Word> output(trial.n), count(1);
    trial.time(CUB_CALL(DeviceSelect::If, trial.input, output.data, count.data, trial.n, UpperHalf()), [&] {
        return output.read(count.read(1)[0]) == half_of(trial, true);
    });
});

static Case unique("unique", [](const Trial& trial) {
    auto keys = trial.runs();
    OnGpu<Word> input(keys), output(trial.n), count(1);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    trial.time(CUB_CALL(DeviceSelect::Unique, input.data, output.data, count.data, trial.n), [&] {
        return output.read(count.read(1)[0]) == keys;
    });
});

// CUB writes the rejected items backwards from the end, which spares it lanework's first pass.
static Case partition("partition", [](const Trial& trial) {
    OnGpu<Word> output(trial.n), count(1);
    trial.time(CUB_CALL(DevicePartition::If, trial.input, output.data, count.data, trial.n, UpperHalf()), [&] {
        const auto found = output.read(trial.n), kept = half_of(trial, true), rejected = half_of(trial, false);
        return count.read(1)[0] == kept.size() && std::equal(kept.begin(), kept.end(), found.begin())
            && std::equal(rejected.begin(), rejected.end(), found.rbegin());
    });
});
