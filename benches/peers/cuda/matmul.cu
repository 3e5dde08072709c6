#include "harness.cuh"

#include <cublas_v2.h>

constexpr int SIDE = 4096;

static cudaError_t status(cublasStatus_t own) {
    return own == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}

// The product of the first and the last floats as squares, by rows, with TF32 off.
static Case product("matmul_4096", [](const Trial& trial) {
    const auto units = trial.units();
    const size_t last = units.size() - SIDE * SIDE;
    const float one = 1, zero = 0;
    OnGpu<float> input(units), output(SIDE * SIDE);
    cublasHandle_t handle;
    require(status(cublasCreate(&handle)));
    require(status(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH)));

    const auto multiply = [&](void*, size_t&, cudaStream_t stream) {
        require(status(cublasSetStream(handle, stream)));
        // cuBLAS takes columns, so the factors swap.
        return status(cublasSgemm(
            handle, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, input.data + last, SIDE, input.data, SIDE, &zero, output.data, SIDE));
    };
    const auto has_first_row = [&] {
        const auto row = output.read(SIDE);
        for (int column = 0; column < SIDE; column++) {
            double exact = 0;
            for (int k = 0; k < SIDE; k++) exact += double(units[k]) * units[last + k * SIDE + column];
            if (std::abs(row[column] - exact) > exact * 1e-5) return false;
        }
        return true;
    };
    trial.time(multiply, has_first_row, "cublas");
    cublasDestroy(handle);
});
