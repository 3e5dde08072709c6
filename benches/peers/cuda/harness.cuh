// What the cases of CUB, cuBLAS and cuFFT share. Each makes a call on the scoreboard's data, checks its
// result on the host, and has it timed.

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <functional>
#include <vector>

using Word = unsigned;

void require(cudaError_t status);

template <class T> struct OnGpu {
    T* data = nullptr;
    explicit OnGpu(size_t len) { require(cudaMalloc(&data, std::max<size_t>(len, 1) * sizeof(T))); }
    explicit OnGpu(const std::vector<T>& host) : OnGpu(host.size()) {
        require(cudaMemcpy(data, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    OnGpu(const OnGpu&) = delete;
    ~OnGpu() { cudaFree(data); }

    std::vector<T> read(size_t len) const {
        std::vector<T> host(len);
        require(cudaMemcpy(host.data(), data, len * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
};

// As CUB has it: with no scratch, a call only says how much it needs.
using Call = std::function<cudaError_t(void* scratch, size_t& bytes, cudaStream_t)>;

#define CUB_CALL(function, ...) \
    [&](void* scratch, size_t& bytes, cudaStream_t stream) { return cub::function(scratch, bytes, __VA_ARGS__, stream); }

// One case at one size. The data is that of benches/src/data.rs.
struct Trial {
    const char* name;
    int n;
    const std::vector<Word>& words;
    const Word* input;

    template <class Map> auto mapped(Map map) const {
        std::vector<decltype(map(Word()))> all(n);
        std::transform(words.begin(), words.begin() + n, all.begin(), map);
        return all;
    }

    std::vector<float> units() const {
        return mapped([](Word word) { return float(word >> 8) / (1 << 24); });
    }

    std::vector<Word> runs() const {
        return mapped([key = 0u](Word word) mutable { return key += word % 8 == 0; });
    }

    // Checks the first call, and prints a row. Of a case's several rows, the fastest counts.
    void time(const Call& call, const std::function<bool()>& is_right, const char* library = "cub") const;
};

inline bool is_near(double found, double exact) {
    return std::abs(found - exact) <= exact * 1e-4;
}

struct Case {
    Case(const char* name, std::function<void(const Trial&)> run);
};
