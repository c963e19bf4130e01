/// The structs of a 16-bit floating type. Part of narrow_float.h.

struct __CU2ASC_ONE_RAW {
  unsigned short x;
};

struct alignas(4) __CU2ASC_PAIR_RAW {
  unsigned short x, y;
};

struct __CU2ASC_ONE {
  __CU2ASC_NATIVE __x;

  __CU2ASC_ONE() = default;
  /// The second parameter keeps this constructor out of implicit conversions.
  __CU2ASC_BOTH constexpr __CU2ASC_ONE(__CU2ASC_NATIVE value, decltype(nullptr)) : __x(value) {}
  __CU2ASC_BOTH constexpr __CU2ASC_ONE(const __CU2ASC_ONE_RAW &raw) : __x(__builtin_bit_cast(__CU2ASC_NATIVE, raw.x)) {}
  __CU2ASC_BOTH operator __CU2ASC_ONE_RAW() const { return {__builtin_bit_cast(unsigned short, __x)}; }
  __CU2ASC_BOTH operator __CU2ASC_ONE_RAW() const volatile {
    const __CU2ASC_NATIVE value = __x;
    return {__builtin_bit_cast(unsigned short, value)};
  }
  __CU2ASC_BOTH volatile __CU2ASC_ONE &operator=(const __CU2ASC_ONE_RAW &raw) volatile {
    __x = __builtin_bit_cast(__CU2ASC_NATIVE, raw.x);
    return *this;
  }
  __CU2ASC_BOTH __CU2ASC_ONE &operator=(const __CU2ASC_ONE_RAW &raw) {
    __x = __builtin_bit_cast(__CU2ASC_NATIVE, raw.x);
    return *this;
  }

#if __CU2ASC_CONVERSIONS
  /// From the other 16-bit type.
  template <class Other, class = decltype(Other::__x)> __CU2ASC_BOTH explicit __CU2ASC_ONE(const Other &other)
      : __x((__CU2ASC_NATIVE)(float)other.__x) {}

#define __CU2ASC_FROM(Type)                                                                                            \
  __CU2ASC_BOTH __CU2ASC_ONE(Type value) : __x(__CU2ASC_ROUND(value)) {}                                               \
  __CU2ASC_BOTH __CU2ASC_ONE &operator=(Type value) {                                                                  \
    __x = __CU2ASC_ROUND(value);                                                                                       \
    return *this;                                                                                                      \
  }
  // Unlike a cast from float, these saturate at the limits of the 8- and 16-bit types too.
#define __CU2ASC_TO(Type, lowest, highest)                                                                             \
  __CU2ASC_BOTH operator Type() const {                                                                                \
    const float value = (float)__x;                                                                                    \
    return value != value              ? 0                                                                             \
           : value <= (float)(lowest)  ? (lowest)                                                                      \
           : value >= (float)(highest) ? (highest)                                                                     \
                                       : (Type)value;                                                                  \
  }
  // clang-format off
  __CU2ASC_FROM(float) __CU2ASC_FROM(double)
  __CU2ASC_FROM(short) __CU2ASC_FROM(unsigned short) __CU2ASC_FROM(int) __CU2ASC_FROM(unsigned)
  __CU2ASC_FROM(long) __CU2ASC_FROM(unsigned long) __CU2ASC_FROM(long long) __CU2ASC_FROM(unsigned long long)
  __CU2ASC_TO(char, -128, 127) __CU2ASC_TO(signed char, -128, 127) __CU2ASC_TO(unsigned char, 0, 255)
  __CU2ASC_TO(short, -32768, 32767) __CU2ASC_TO(unsigned short, 0, 65535)
#undef __CU2ASC_FROM
#undef __CU2ASC_TO
  __CU2ASC_BOTH operator int() const { return (int)(float)__x; }
  // clang-format on
  __CU2ASC_BOTH operator unsigned() const { return (unsigned)(float)__x; }
  __CU2ASC_BOTH operator long() const { return (long)(float)__x; }
  __CU2ASC_BOTH operator unsigned long() const { return (unsigned long)(float)__x; }
  __CU2ASC_BOTH operator long long() const { return (long long)(float)__x; }
  __CU2ASC_BOTH operator unsigned long long() const { return (unsigned long long)(float)__x; }
  __CU2ASC_BOTH operator float() const { return (float)__x; }
  __CU2ASC_BOTH constexpr operator bool() const { return (float)__x != 0.0f; }
#endif
};

struct alignas(4) __CU2ASC_PAIR {
  __CU2ASC_ONE x, y;

  __CU2ASC_PAIR() = default;
  __CU2ASC_BOTH constexpr __CU2ASC_PAIR(const __CU2ASC_ONE &low, const __CU2ASC_ONE &high) : x(low), y(high) {}
  __CU2ASC_BOTH __CU2ASC_PAIR(const __CU2ASC_PAIR_RAW &raw) : x(__CU2ASC_ONE_RAW{raw.x}), y(__CU2ASC_ONE_RAW{raw.y}) {}
  __CU2ASC_BOTH operator __CU2ASC_PAIR_RAW() const {
    return {__builtin_bit_cast(unsigned short, x.__x), __builtin_bit_cast(unsigned short, y.__x)};
  }
};
