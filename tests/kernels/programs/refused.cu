// Each marked line is refused with the id that it names. What no kernel reaches is not.
__device__ int defined_elsewhere(int);

__device__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); // device-recursion
}

__device__ int *never_called() { return new int; }

struct Shape {
  __device__ virtual int sides() const { return 0; }
};

__global__ void first(int *out, const Shape *shape) {
  out[0] = *new int(3);          // device-heap
  out[1] = defined_elsewhere(1); // device-function
  out[2] = fibonacci(out[0]);
  out[3] = shape->sides(); // device-construct
  if (out[0] > 0) goto inside; // device-construct
  if (out[1] > 0) {
  inside:
    asm("mov.u32 %0, %%warpid;" : "=r"(out[4])); // inline-ptx
  }
}

__global__ void second(int *out, int (*chosen)(int)) { // function-pointer
  out[0] = chosen != nullptr;
}

int main() {
  first<<<1, 1>>>(nullptr, nullptr);
  second<<<1, 1>>>(nullptr, nullptr);
}
