// Sorts are checked in linear time, since the host would take far longer to sort. Values count up, so a
// stable sort puts the pairs themselves in order.

#pragma once

#include "harness.cuh"

#include <utility>

using Long = unsigned long long;
using Pair = std::pair<Long, Long>;

// Whether the pairs `found(i)` are those `given(i)`, in the order of their `rank`.
template <class Found, class Given, class Rank> bool is_sorted_copy(int n, Found found, Given given, Rank rank) {
    const auto mix = [](Long word) { return (word ^ word >> 29) * 0x9e3779b97f4a7c15ull; };
    const auto print = [&](Pair pair) { return mix(mix(pair.first) ^ pair.second) * (pair.first | 1); };
    Long difference = 0;
    for (int i = 0; i < n; i++) {
        if (i > 0 && rank(found(i)) < rank(found(i - 1))) return false;
        difference += print(found(i)) - print(given(i));
    }
    return difference == 0;
}

template <class Key> bool are_sorted_keys(const OnGpu<Key>& output, const Key* given, int n) {
    const auto found = output.read(n);
    const auto alone = [](const Key* keys) { return [keys](int i) { return Pair(keys[i], 0); }; };
    return is_sorted_copy(n, alone(found.data()), alone(given), [](Pair pair) { return pair.first; });
}

template <class Value> std::vector<Value> counting(const Trial& trial) {
    return trial.mapped([i = Value()](Word) mutable { return i++; });
}
