// The rate of cudaMemcpy into pinned memory, which is the bus's own: what a download is held against.

#include <algorithm>
#include <chrono>
#include <cstdio>

int main() {
    const size_t bytes = 512 << 20;
    void *device, *host;
    double seconds[5];
    if (cudaMalloc(&device, bytes) || cudaMallocHost(&host, bytes)) return 1;
    for (double& own : seconds) {
        const auto start = std::chrono::steady_clock::now();
        if (cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost)) return 1;
        own = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(seconds, seconds + 5);
    std::printf("pinned cudaMemcpy of %zu MiB: %.2f GB/s\n", bytes >> 20, bytes / seconds[2] / 1e9);
}
