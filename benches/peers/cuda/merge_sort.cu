#include "sorted.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cuda/std/functional>

static Case merge("merge_sort", [](const Trial& trial) {
    OnGpu<Word> output(trial.n);
    trial.time(CUB_CALL(DeviceMergeSort::StableSortKeysCopy, trial.input, output.data, trial.n, cuda::std::less<>()),
               [&] { return are_sorted_keys(output, trial.words.data(), trial.n); });
});
