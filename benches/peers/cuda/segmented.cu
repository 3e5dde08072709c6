// Segments of 4 and 32 are left out. CUB gives each a workgroup, and takes 10 to 100 times a copy.

#include "harness.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#include <numeric>

#if __has_include(<cub/device/device_segmented_scan.cuh>)
#include <cub/device/device_segmented_scan.cuh>
#define HAS_SEGMENTED_SCAN
#endif

// The whole rows of one width.
struct Rows {
    const int width, count;
    const std::vector<float> units;
    const OnGpu<float> input, output;
    const OnGpu<int> offsets;

    Rows(const Trial& trial, int width)
        : width(width), count(trial.n / width), units(trial.units()), input(units), output(trial.n), offsets(starts()) {}

    std::vector<int> starts() const {
        std::vector<int> all(count + 1);
        for (int row = 0; row <= count; row++) all[row] = row * width;
        return all;
    }

    bool has_sums() const {
        const auto sums = output.read(count);
        for (int row = 0; row < count; row++) {
            const float* first = &units[row * width];
            if (!is_near(sums[row], std::accumulate(first, first + width, 0.0))) return false;
        }
        return true;
    }

    bool has_scans() const {
        const auto sums = output.read(count * width);
        for (int first = 0; first < count * width; first += width) {
            double exact = 0;
            for (int i = first; i < first + width; exact += units[i++]) {
                if (!is_near(sums[i], exact)) return false;
            }
        }
        return true;
    }
};

template <int WIDTH> static void sum_segments(const Trial& trial) {
    const Rows rows(trial, WIDTH);
    const int* offsets = rows.offsets.data;
    trial.time(CUB_CALL(DeviceSegmentedReduce::Sum, rows.input.data, rows.output.data, rows.count, offsets, offsets + 1), [&] {
        return rows.has_sums();
    });
}

static Case segment_sums[] = {{"segment_sum_1024", sum_segments<1024>}, {"segment_sum_131072", sum_segments<131072>}};

#if CUB_VERSION >= 300100
template <int WIDTH> static void sum_rows(const Trial& trial) {
    const Rows rows(trial, WIDTH);
    trial.time(CUB_CALL(DeviceSegmentedReduce::Sum, rows.input.data, rows.output.data, rows.count, WIDTH), [&] {
        return rows.has_sums();
    });
}

static Case row_sums[] = {
    {"row_sum_4", sum_rows<4>},
    {"row_sum_32", sum_rows<32>},
    {"row_sum_1024", sum_rows<1024>},
    {"row_sum_131072", sum_rows<131072>},
};
#endif

#ifdef HAS_SEGMENTED_SCAN
template <int WIDTH> static void scan_segments(const Trial& trial) {
    const Rows rows(trial, WIDTH);
    const int* offsets = rows.offsets.data;
    const auto call = [&](void* scratch, size_t& bytes, cudaStream_t stream) {
        return cub::DeviceSegmentedScan::ExclusiveSegmentedSum(
            scratch, bytes, rows.input.data, rows.output.data, offsets, offsets + 1, rows.count, stream);
    };
    trial.time(call, [&] { return rows.has_scans(); });
}

static Case segment_scans[] = {{"segment_scan_1024", scan_segments<1024>}, {"segment_scan_131072", scan_segments<131072>}};
#endif
