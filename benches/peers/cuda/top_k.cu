// CUB leaves its result unsorted, and may take any of the keys that tie.

#include "harness.cuh"

#if __has_include(<cub/device/device_topk.cuh>)

#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#include <set>

static void largest(const Trial& trial, int k) {
    namespace execution = cuda::execution;
    k = std::min(k, trial.n);
    const auto units = trial.units();
    OnGpu<float> input(units), values(k);
    OnGpu<Word> indices(k);
    const auto call = [&](void* scratch, size_t& bytes, cudaStream_t stream) {
        const auto needs = execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
        return cub::DeviceTopK::MaxPairs(scratch, bytes, input.data, values.data, cuda::counting_iterator<Word>(0), indices.data,
                                         trial.n, k, cuda::std::execution::env{cuda::stream_ref(stream), needs});
    };
    trial.time(call, [&] {
        const auto found = values.read(k);
        const auto places = indices.read(k);
        const auto is_better = [least = *std::min_element(found.begin(), found.end())](float key) { return key > least; };
        for (int at = 0; at < k; at++) {
            if (units.at(places[at]) != found[at]) return false;
        }
        return std::set<Word>(places.begin(), places.end()).size() == size_t(k) &&
               std::count_if(units.begin(), units.end(), is_better) == std::count_if(found.begin(), found.end(), is_better);
    });
}

static Case cases[] = {
    {"top_k_100", [](const Trial& trial) { largest(trial, 100); }},
    {"top_k_100000", [](const Trial& trial) { largest(trial, 100000); }},
};

#endif
