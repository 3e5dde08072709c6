#include "harness.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>

// Whether the outputs have each run's key, and the sum of `item(i)` over it.
template <class Item>
static bool has_runs(const std::vector<Word>& keys, Item item, const OnGpu<Word>& unique, const OnGpu<Word>& totals, Word count) {
    std::vector<Word> run_keys(keys.back() - keys[0] + 1), sums(run_keys.size());
    for (size_t i = 0; i < keys.size(); i++) {
        run_keys[keys[i] - keys[0]] = keys[i];
        sums[keys[i] - keys[0]] += item(i);
    }
    return unique.read(count) == run_keys && totals.read(count) == sums;
}

static Case lengths("run_length", [](const Trial& trial) {
    const auto runs = trial.runs();
    OnGpu<Word> keys(runs), unique(trial.n), lengths(trial.n), count(1);
    trial.time(CUB_CALL(DeviceRunLengthEncode::Encode, keys.data, unique.data, lengths.data, count.data, trial.n), [&] {
        return has_runs(runs, [](size_t) { return 1u; }, unique, lengths, count.read(1)[0]);
    });
});

static Case totals("reduce_by_key", [](const Trial& trial) {
    const auto runs = trial.runs();
    OnGpu<Word> keys(runs), unique(trial.n), totals(trial.n), count(1);
    const cuda::std::plus<> sum;
    trial.time(CUB_CALL(DeviceReduce::ReduceByKey, keys.data, unique.data, trial.input, totals.data, count.data, sum, trial.n), [&] {
        return has_runs(runs, [&](size_t i) { return trial.words[i]; }, unique, totals, count.read(1)[0]);
    });
});

static Case sums("scan_by_key", [](const Trial& trial) {
    const auto runs = trial.runs();
    OnGpu<Word> keys(runs), output(trial.n);
    const cuda::std::equal_to<> equal;
    trial.time(CUB_CALL(DeviceScan::ExclusiveSumByKey, keys.data, trial.input, output.data, trial.n, equal), [&] {
        const auto sums = output.read(trial.n);
        Word sum = 0, wrong = 0;
        for (int i = 0; i < trial.n; sum += trial.words[i++]) {
            sum *= i > 0 && runs[i] == runs[i - 1];
            wrong |= sums[i] ^ sum;
        }
        return wrong == 0;
    });
});
