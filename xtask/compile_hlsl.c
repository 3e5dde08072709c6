// Compiles HLSL with one of Microsoft's compilers, called as wgpu's DirectX 12 back end calls it in a release build.
//
//     compile_hlsl.exe fxc|dxc LIBRARY PATIENCE_MS
//
// Each line of input is `FILE ENTRY PROFILE`. Each answer is a line, `compiled|refused|abandoned CPU_MS`, then the
// compiler's message and a zero byte. A compiler cannot be interrupted, so the program ends when it abandons one.

#define COBJMACROS
#include <d3dcompiler.h>
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// MinGW has no dxcapi.h. These are the parts of it that are used, and its blobs begin as ID3DBlob does.
typedef struct {
    const void *text;
    SIZE_T size;
    UINT encoding;
} DxcBuffer;

typedef struct DxcResult DxcResult;
struct DxcResult {
    const struct {
        void *query_interface, *add_ref;
        ULONG (*release)(DxcResult *);
        HRESULT (*get_status)(DxcResult *, HRESULT *);
        void *get_result;
        HRESULT (*get_error_buffer)(DxcResult *, ID3DBlob **);
    } *methods;
};

typedef struct DxcCompiler DxcCompiler;
struct DxcCompiler {
    const struct {
        void *query_interface, *add_ref, *release;
        HRESULT (*compile)(DxcCompiler *, const DxcBuffer *, const wchar_t **, UINT32, void *, REFIID, DxcResult **);
    } *methods;
};

typedef HRESULT (*DxcCreateInstance)(REFCLSID, REFIID, DxcCompiler **);

static const GUID DXC_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID DXC_COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID DXC_RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

// A compiler that waits uses no CPU time, so it is abandoned after this many times the patience by the clock.
enum { CLOCK_ALLOWANCE = 20 };

typedef struct {
    char file[256], entry[256], profile[16];
    char *source;
    size_t size;
    bool is_compiled;
    ID3DBlob *message;
} Job;

static pD3DCompile fxc;
static DxcCompiler *dxc;

static void require(bool condition, const char *action, const char *object) {
    if (!condition) {
        fprintf(stderr, "compile_hlsl: cannot %s %s\n", action, object);
        exit(1);
    }
}

static DWORD WINAPI compile_with_fxc(void *argument) {
    Job *job = argument;
    ID3DBlob *code = NULL;
    job->is_compiled = SUCCEEDED(fxc(job->source, job->size, "hlsl", NULL, NULL, job->entry, job->profile,
                                     D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &job->message));
    if (code) ID3D10Blob_Release(code);
    return 0;
}

static DWORD WINAPI compile_with_dxc(void *argument) {
    Job *job = argument;
    wchar_t entry[sizeof job->entry], profile[sizeof job->profile];
    mbstowcs(entry, job->entry, ARRAYSIZE(entry));
    mbstowcs(profile, job->profile, ARRAYSIZE(profile));
    const wchar_t *flags[] = {
        L"./hlsl", L"-E", entry, L"-T", profile, L"-HV", L"2018", L"-no-warnings", L"-Ges", L"-enable-16bit-types",
    };
    DxcBuffer source = {job->source, job->size, CP_UTF8};
    DxcResult *result;
    HRESULT status = dxc->methods->compile(dxc, &source, flags, ARRAYSIZE(flags), NULL, &DXC_RESULT, &result);
    require(SUCCEEDED(status), "call DXC on", job->file);
    result->methods->get_status(result, &status);
    result->methods->get_error_buffer(result, &job->message);
    result->methods->release(result);
    // wgpu takes any message for a refusal. An empty one may hold its zero byte.
    job->is_compiled = SUCCEEDED(status) && (!job->message || ID3D10Blob_GetBufferSize(job->message) <= 1);
    return 0;
}

static void load_compiler(bool is_fxc, const char *path) {
    HMODULE library = LoadLibraryA(path);
    require(library, "load", path);
    void (*function)(void) = (void (*)(void))GetProcAddress(library, is_fxc ? "D3DCompile" : "DxcCreateInstance");
    require(function, "find a compiler in", path);
    if (is_fxc) {
        fxc = (pD3DCompile)function;
    } else {
        require(SUCCEEDED(((DxcCreateInstance)function)(&DXC_CLASS, &DXC_COMPILER_3, &dxc)), "start", path);
    }
}

static void read_source(Job *job) {
    FILE *file = fopen(job->file, "rb");
    require(file, "open", job->file);
    job->size = _filelength(_fileno(file));
    job->source = malloc(job->size);
    require(job->source && fread(job->source, 1, job->size, file) == job->size, "read", job->file);
    fclose(file);
}

static ULONGLONG cpu_milliseconds(void) {
    FILETIME start, end, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    ULONGLONG high = (ULONGLONG)kernel.dwHighDateTime + user.dwHighDateTime;
    return ((high << 32) + kernel.dwLowDateTime + user.dwLowDateTime) / 10000;
}

static void answer(const char *verdict, ULONGLONG milliseconds, ID3DBlob *message) {
    printf("%s %llu\n", verdict, milliseconds);
    if (message) {
        printf("%.*s", (int)ID3D10Blob_GetBufferSize(message), (const char *)ID3D10Blob_GetBufferPointer(message));
        ID3D10Blob_Release(message);
    }
    putchar('\0');
    fflush(stdout);
}

int main(int count, char **arguments) {
    require(count == 4, "run without", "fxc|dxc LIBRARY PATIENCE_MS");
    load_compiler(strcmp(arguments[1], "fxc") == 0, arguments[2]);
    ULONGLONG patience = strtoull(arguments[3], NULL, 10);
    _setmode(_fileno(stdout), _O_BINARY);

    for (Job job = {0}; scanf("%255s %255s %15s", job.file, job.entry, job.profile) == 3; job = (Job){0}) {
        read_source(&job);
        ULONGLONG start = cpu_milliseconds(), deadline = GetTickCount64() + CLOCK_ALLOWANCE * patience;
        HANDLE thread = CreateThread(NULL, 0, fxc ? compile_with_fxc : compile_with_dxc, &job, 0, NULL);
        require(thread, "start a thread for", job.file);
        while (WaitForSingleObject(thread, 250) == WAIT_TIMEOUT) {
            if (cpu_milliseconds() - start > patience || GetTickCount64() > deadline) {
                answer("abandoned", cpu_milliseconds() - start, NULL);
                TerminateProcess(GetCurrentProcess(), 0);
            }
        }
        answer(job.is_compiled ? "compiled" : "refused", cpu_milliseconds() - start, job.message);
        CloseHandle(thread);
        free(job.source);
    }
    return 0;
}
