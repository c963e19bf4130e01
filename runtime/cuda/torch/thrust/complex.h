/// Declares what `c10::complex` names under a CUDA compiler. Its arithmetic needs none of this; a kernel that reaches
/// one of the functions is refused.
#pragma once

namespace thrust {

template <class T> class complex {
public:
  __host__ __device__ complex(T real = 0, T imaginary = 0) : real_(real), imaginary_(imaginary) {}
  template <class Other> __host__ __device__ complex(const complex<Other> &other)
      : complex(other.real(), other.imag()) {}

  __host__ __device__ T real() const { return real_; }
  __host__ __device__ T imag() const { return imaginary_; }

private:
  T real_, imaginary_;
};

template <class T> __host__ __device__ T abs(const complex<T> &);
template <class T> __host__ __device__ complex<T> polar(const T &, const T &);
template <class T, class Exponent> __host__ __device__ complex<T> pow(const complex<T> &, const Exponent &);
template <class T> __host__ __device__ complex<T> pow(const T &, const complex<T> &);

#define __CU2ASC_COMPLEX(name) template <class T> __host__ __device__ complex<T> name(const complex<T> &)
__CU2ASC_COMPLEX(acos);
__CU2ASC_COMPLEX(acosh);
__CU2ASC_COMPLEX(asin);
__CU2ASC_COMPLEX(asinh);
__CU2ASC_COMPLEX(atan);
__CU2ASC_COMPLEX(atanh);
__CU2ASC_COMPLEX(cos);
__CU2ASC_COMPLEX(cosh);
__CU2ASC_COMPLEX(exp);
__CU2ASC_COMPLEX(log);
__CU2ASC_COMPLEX(log10);
__CU2ASC_COMPLEX(proj);
__CU2ASC_COMPLEX(sin);
__CU2ASC_COMPLEX(sinh);
__CU2ASC_COMPLEX(sqrt);
__CU2ASC_COMPLEX(tan);
__CU2ASC_COMPLEX(tanh);
#undef __CU2ASC_COMPLEX

} // namespace thrust
