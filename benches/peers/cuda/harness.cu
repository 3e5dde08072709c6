// Times the cases that are linked with it, as benches/src/timer.rs does. Each argument is `case@size`,
// and each line of output is a row of JSON.

#include "harness.cuh"

#include <atomic>
#include <chrono>
#include <cub/version.cuh>
#include <map>
#include <mutex>
#include <string>
#include <thread>

using Clock = std::chrono::steady_clock;

constexpr int WARMING_BATCHES = 4, SAMPLES = 11, BATCH = 10;
// Below this a call is mostly the cost of launching it, which a graph spares.
constexpr int REPLAYED_BELOW = 1 << 24;

void require(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        _Exit(1);
    }
}

static auto& cases() {
    static std::map<std::string, std::function<void(const Trial&)>> all;
    return all;
}

Case::Case(const char* name, std::function<void(const Trial&)> run) {
    cases()[name] = run;
}

// Keeps the card busy for as long as it lives, but for while it is paused.
class Warmer {
    std::mutex turn;
    std::atomic<bool> is_wanted = true, is_over = false;
    std::thread thread{[this] {
        OnGpu<Word> words(1 << 27);
        cudaStream_t stream;
        require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        while (!is_over) {
            if (!is_wanted) {
                std::this_thread::yield();
                continue;
            }
            std::lock_guard held(turn);
            for (int k = 0; k < BATCH; k++) require(cudaMemsetAsync(words.data, k, sizeof(Word) << 27, stream));
            require(cudaStreamSynchronize(stream));
        }
    }};

  public:
    ~Warmer() {
        is_over = true;
        thread.join();
    }

    template <class Work> void paused(Work work) {
        is_wanted = false;
        std::lock_guard held(turn);
        work();
        is_wanted = true;
    }
};

static Warmer* warmer;

static double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

static double wall_time(const std::function<void()>& call, cudaStream_t stream) {
    std::vector<double> times;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const auto start = Clock::now();
        for (int k = 0; k < BATCH; k++) call();
        require(cudaStreamSynchronize(stream));
        times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count() / BATCH);
    }
    return median(times);
}

static double gpu_time(const std::function<void()>& call, cudaStream_t stream, int calls, bool replays) {
    std::function<void()> batch = [&] {
        for (int k = 0; k < calls; k++) call();
    };
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    if (replays) {
        require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
        batch();
        require(cudaStreamEndCapture(stream, &graph));
        require(cudaGraphInstantiate(&replay, graph));
        batch = [&] { require(cudaGraphLaunch(replay, stream)); };
    }
    cudaEvent_t marks[WARMING_BATCHES + SAMPLES];
    for (auto& mark : marks) require(cudaEventCreate(&mark));
    for (auto& mark : marks) {
        batch();
        require(cudaEventRecord(mark, stream));
    }
    require(cudaStreamSynchronize(stream));
    std::vector<double> times;
    for (int at = WARMING_BATCHES; at < WARMING_BATCHES + SAMPLES; at++) {
        float milliseconds;
        require(cudaEventElapsedTime(&milliseconds, marks[at - 1], marks[at]));
        times.push_back(milliseconds * 1e3 / calls);
    }
    return median(times);
}

void Trial::time(const Call& call, const std::function<bool()>& is_right, const char* library) const {
    cudaStream_t stream;
    size_t bytes = 0;
    require(cudaStreamCreate(&stream));
    require(call(nullptr, bytes, stream));
    OnGpu<char> scratch(bytes);
    const auto once = [&] { require(call(scratch.data, bytes, stream)); };
    once();
    if (!is_right()) {
        fprintf(stderr, "%s is wrong on %s of %d\n", library, name, n);
        _Exit(1);
    }
    warmer->paused([&] {
        const double wall = wall_time(once, stream);
        const int calls = std::clamp(int(1e4 / wall), BATCH, 10 * BATCH);
        const double gpu = gpu_time(once, stream, calls, n < REPLAYED_BELOW);
        printf(R"({"case":"%s","n":%d,"library":"%s","gpu_us":%.2f,"wall_us":%.2f})" "\n", name, n, library, gpu, wall);
    });
    require(cudaStreamDestroy(stream));
}

int main(int count, char** arguments) {
    std::vector<std::pair<std::string, int>> wanted;
    int largest = 0;
    for (int at = 1; at < count; at++) {
        const std::string argument = arguments[at];
        wanted.emplace_back(argument.substr(0, argument.rfind('@')), stoi(argument.substr(argument.rfind('@') + 1)));
        largest = std::max(largest, wanted.back().second);
    }
    printf("CUB %d.%d.%d\n", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);

    Warmer own;
    warmer = &own;
    std::vector<Word> words(largest);
    unsigned long long state = 88172645463325252ull;
    for (Word& word : words) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        word = Word(state >> 16);
    }
    const OnGpu<Word> input(words);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    for (const auto& [name, n] : wanted) {
        if (cases().count(name)) cases()[name](Trial{name.c_str(), n, words, input.data});
    }
}
