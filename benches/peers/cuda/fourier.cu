#include "harness.cuh"

#include <complex>
#include <cufft.h>

using Exact = std::complex<double>;

constexpr int LEN = 4096;

static cudaError_t status(cufftResult own) {
    return own == CUFFT_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

static std::vector<float> floats(const Trial& trial) {
    return trial.mapped([](Word word) { return float(word >> 8) / (1 << 24) - 0.5f; });
}

struct Plan {
    cufftHandle handle;
    Plan(std::vector<int> sides, cufftType type, int batch) {
        require(status(cufftPlanMany(&handle, sides.size(), sides.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch)));
    }
    ~Plan() { cufftDestroy(handle); }

    cufftHandle on(cudaStream_t stream) const {
        require(status(cufftSetStream(handle, stream)));
        return handle;
    }
};

// One bin of `len` points, of which `point` gives each, by its definition.
template <class Point> static Exact bin_of(int len, int bin, Point point) {
    Exact sum = 0;
    for (int at = 0; at < len; at++) sum += point(at) * std::polar(1.0, -2 * M_PI * (long(at) * bin % len) / len);
    return sum;
}

static bool is_near(cufftComplex found, Exact exact, double typical) {
    return std::abs(Exact(found.x, found.y) - exact) <= typical * 1e-4;
}

static void forward(const Trial& trial, std::vector<int> sides) {
    int size = 1;
    for (int side : sides) size *= side;
    const auto parts = floats(trial);
    const int batch = trial.n / 2 / size, width = sides.back();
    OnGpu<float> input(parts);
    OnGpu<cufftComplex> output(size_t(batch) * size);
    const Plan plan(sides, CUFFT_C2C, batch);
    const auto transform = [&](void*, size_t&, cudaStream_t stream) {
        return status(cufftExecC2C(plan.on(stream), (cufftComplex*)input.data, output.data, CUFFT_FORWARD));
    };
    // The first row of bins is the spectrum of the sums down the columns.
    const auto has_a_bin = [&] {
        std::vector<Exact> sums(width);
        for (int at = 0; at < size; at++) sums[at % width] += Exact(parts[2 * at], parts[2 * at + 1]);
        return is_near(output.read(4)[3], bin_of(width, 3, [&](int at) { return sums[at]; }), std::sqrt(size));
    };
    trial.time(transform, has_a_bin, "cufft");
}

#define FORWARD(variable, name, ...) static Case variable(name, [](const Trial& trial) { forward(trial, {__VA_ARGS__}); })

FORWARD(short_rows, "fft_256", 256);
FORWARD(rows, "fft_1024", 1024);
FORWARD(long_rows, "fft_4096", 4096);
FORWARD(mixed, "fft_1000", 1000);
FORWARD(prime, "fft_1009", 1009);
FORWARD(two_passes, "fft_65536", 65536);
FORWARD(million, "fft_1048576", 1048576);
FORWARD(square, "fft_4096x4096", 4096, 4096);
FORWARD(cube, "fft_256x256x256", 256, 256, 256);
FORWARD(image, "fft_1080x1920", 1080, 1920);

// Half of the words, so that there are as many points as in the others.
static Case of_reals("fft_real_4096", [](const Trial& trial) {
    const auto parts = floats(trial);
    const int batch = trial.n / 2 / LEN;
    OnGpu<float> input(parts);
    OnGpu<cufftComplex> output(size_t(batch) * (LEN / 2 + 1));
    const Plan plan({LEN}, CUFFT_R2C, batch);
    const auto transform = [&](void*, size_t&, cudaStream_t stream) { return status(cufftExecR2C(plan.on(stream), input.data, output.data)); };
    const auto has_a_bin = [&] { return is_near(output.read(4)[3], bin_of(LEN, 3, [&](int at) { return Exact(parts[at]); }), std::sqrt(LEN)); };
    trial.time(transform, has_a_bin, "cufft");
});

// Two points a thread, so that it runs at the speed of memory.
__global__ static void multiply(float4* bins, const float4* response) {
    const size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    const float4 a = bins[at], b = response[at % (LEN / 2)];
    bins[at] = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.z * b.z - a.w * b.w, a.z * b.w + a.w * b.z};
}

// Each spectrum is multiplied by the first signal.
static Case convolution("fft_convolve_4096", [](const Trial& trial) {
    const auto parts = floats(trial);
    const int batch = trial.n / 2 / LEN;
    OnGpu<float> input(parts);
    OnGpu<cufftComplex> output(size_t(batch) * LEN);
    const Plan plan({LEN}, CUFFT_C2C, batch);
    const auto convolve = [&](void*, size_t&, cudaStream_t stream) {
        require(status(cufftExecC2C(plan.on(stream), (cufftComplex*)input.data, output.data, CUFFT_FORWARD)));
        multiply<<<batch * (LEN / 2 / 256), 256, 0, stream>>>((float4*)output.data, (const float4*)input.data);
        return status(cufftExecC2C(plan.on(stream), output.data, output.data, CUFFT_INVERSE));
    };
    const auto has_first_point = [&] {
        const auto point = [&](int at) { return Exact(parts[2 * at], parts[2 * at + 1]); };
        Exact sum = 0;
        for (int bin = 0; bin < LEN; bin++) sum += bin_of(LEN, bin, point) * point(bin);
        return is_near(output.read(1)[0], sum, LEN);
    };
    trial.time(convolve, has_first_point, "cufft");
});
