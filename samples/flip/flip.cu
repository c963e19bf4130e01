// Mirrors a binary PPM image left to right, and writes the result to <file>.ret.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        const cudaError_t status = (call);                                                                             \
        if (status != cudaSuccess) fail(cudaGetErrorString(status), "the device");                                     \
    } while (0)

constexpr int kChannels = 3;

// One thread mirrors one row at a time.
__global__ void flip(const uint8_t *image, uint8_t *mirrored, int height, int width) {
    for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < height; row += gridDim.x * blockDim.x) {
        const size_t start = static_cast<size_t>(row) * width * kChannels;
        for (int x = 0; x < width; ++x)
            for (int channel = 0; channel < kChannels; ++channel)
                mirrored[start + x * kChannels + channel] = image[start + (width - 1 - x) * kChannels + channel];
    }
}

[[noreturn]] static void fail(const char *why, const std::string &where) {
    fprintf(stderr, "flip: %s: %s\n", where.c_str(), why);
    exit(1);
}

// Reads a number of the header, after any white space and comments. Gives -1 if there is none.
static int readNumber(FILE *file) {
    char mark[2];
    while (fscanf(file, " %1[#]", mark) == 1 && fscanf(file, "%*[^\n]") != EOF) {}
    int number = -1;
    return fscanf(file, "%8d", &number) == 1 ? number : -1;
}

int main(int argc, char **argv) {
    const std::string path = argc > 1 ? argv[1] : "picture.ppm";
    FILE *in = fopen(path.c_str(), "rb");
    if (in == nullptr) fail("cannot open it", path);
    if (fgetc(in) != 'P' || fgetc(in) != '6') fail("not a binary PPM (P6) image", path);
    const int width = readNumber(in);
    const int height = readNumber(in);
    const int brightest = readNumber(in);
    if (width < 1 || height < 1 || brightest < 1 || brightest > 255) fail("not an image of 8-bit channels", path);
    fgetc(in);

    const size_t bytes = static_cast<size_t>(height) * width * kChannels;
    uint8_t *image = nullptr;
    uint8_t *mirrored = nullptr;
    CHECK(cudaMallocManaged(&image, bytes));
    CHECK(cudaMallocManaged(&mirrored, bytes));
    if (fread(image, 1, bytes, in) != bytes) fail("it ends before its last pixel", path);
    fclose(in);

    flip<<<4, 64>>>(image, mirrored, height, width);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());

    const std::string resultPath = path + ".ret";
    FILE *out = fopen(resultPath.c_str(), "wb");
    if (out == nullptr) fail("cannot create it", resultPath);
    fprintf(out, "P6\n%d %d\n%d\n", width, height, brightest);
    if (fwrite(mirrored, 1, bytes, out) != bytes || fclose(out) != 0) fail("cannot write it", resultPath);
    printf("flipped %d x %d pixels\n", width, height);

    CHECK(cudaFree(image));
    CHECK(cudaFree(mirrored));
    return 0;
}
