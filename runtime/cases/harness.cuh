// The start of the program that `verify --kernel` and `--entry` build. It reads one call from standard input.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace cu2asc_case {

struct CaseBuffer {
  size_t realBytes, byteCount;
  char *bufferName, *onHost, *firstBytes;
  void *onDevice;
};

dim3 gridShape, blockShape;
size_t sharedBytes, bufferCount;
CaseBuffer *caseBuffers;
char **caseArguments;

size_t readWord() {
  size_t oneWord = 0;
  if (fread(&oneWord, sizeof oneWord, 1, stdin) != 1) abort();
  return oneWord;
}

char *readBytes(size_t byteCount) {
  char *newBytes = (char *)aligned_alloc(256, byteCount / 256 * 256 + 256);
  if (newBytes == nullptr || fread(newBytes, 1, byteCount, stdin) != byteCount) abort();
  return newBytes;
}

dim3 readShape() {
  const unsigned alongX = readWord(), alongY = readWord(), alongZ = readWord();
  return dim3(alongX, alongY, alongZ);
}

void readBuffer(CaseBuffer &oneBuffer) {
  const bool staysOnHost = readWord() != 0;
  oneBuffer.realBytes = readWord();
  oneBuffer.bufferName = readBytes(readWord());
  oneBuffer.byteCount = readWord();
  oneBuffer.onHost = readBytes(oneBuffer.byteCount);
  oneBuffer.onDevice = nullptr;
  if (staysOnHost) {
    oneBuffer.firstBytes = (char *)memcpy(malloc(oneBuffer.byteCount), oneBuffer.onHost, oneBuffer.byteCount);
    return;
  }
  if (cudaMalloc(&oneBuffer.onDevice, oneBuffer.byteCount) != cudaSuccess) abort();
  cudaMemcpy(oneBuffer.onDevice, oneBuffer.onHost, oneBuffer.byteCount, cudaMemcpyHostToDevice);
}

char *readArgument() {
  char *argumentBytes = readBytes(readWord());
  for (size_t pointersLeft = readWord(); pointersLeft > 0; --pointersLeft) {
    char *pointerPlace = argumentBytes + readWord();
    const CaseBuffer &oneBuffer = caseBuffers[readWord()];
    const void *bufferStart = oneBuffer.onDevice ? oneBuffer.onDevice : oneBuffer.onHost;
    memcpy(pointerPlace, &bufferStart, sizeof bufferStart);
  }
  return argumentBytes;
}

void readCall() {
  gridShape = readShape();
  blockShape = readShape();
  sharedBytes = readWord();
  bufferCount = readWord();
  caseBuffers = new CaseBuffer[bufferCount];
  for (size_t i = 0; i < bufferCount; ++i) readBuffer(caseBuffers[i]);
  const size_t argumentCount = readWord();
  caseArguments = new char *[argumentCount];
  for (size_t i = 0; i < argumentCount; ++i) caseArguments[i] = readArgument();
}

template <class ArgumentType> ArgumentType &argumentAt(size_t i) { return *(ArgumentType *)caseArguments[i]; }

void showInteger(long long returnedValue) { printf("returned %lld\n", returnedValue); }
void showReal(double returnedValue) { printf("returned %.16e\n", returnedValue); }

// What the call wrote in host memory is printed, since nothing else would show it.
void showChanges(const CaseBuffer &oneBuffer) {
  const size_t stepBytes = oneBuffer.realBytes == 0 ? 1 : oneBuffer.realBytes;
  for (size_t i = 0; i < oneBuffer.byteCount / stepBytes; ++i) {
    const char *valueBytes = oneBuffer.onHost + i * stepBytes;
    if (memcmp(valueBytes, oneBuffer.firstBytes + i * stepBytes, stepBytes) == 0) continue;
    if (oneBuffer.realBytes == 0)
      printf("byte %zu of %s is %d\n", i, oneBuffer.bufferName, (unsigned char)*valueBytes);
    else
      printf("%s[%zu] is %.16e\n", oneBuffer.bufferName, i,
             stepBytes == sizeof(float) ? *(const float *)valueBytes : *(const double *)valueBytes);
  }
}

// Inputs come back too, which shows a translation that writes where it should not.
int copyBack() {
  if (cudaGetLastError() != cudaSuccess) return 1;
  cudaDeviceSynchronize();
  for (size_t i = 0; i < bufferCount; ++i)
    if (const CaseBuffer &oneBuffer = caseBuffers[i]; oneBuffer.onDevice)
      cudaMemcpy(oneBuffer.onHost, oneBuffer.onDevice, oneBuffer.byteCount, cudaMemcpyDeviceToHost);
    else
      showChanges(oneBuffer);
  return 0;
}

} // namespace cu2asc_case
