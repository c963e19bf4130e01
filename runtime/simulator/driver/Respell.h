/// Rewrites the parts of Ascend C that are not C++. Every token stays on its line.
///
///   k<T><<<n, 0, s>>>(x)               =>  Launcher([=](auto... a) { k<T>(a...); }).on(n, 0, s)(x)
///   [aicore]                           =>  an attribute
///   #define __aicore__                 =>  the same attribute, so that twin debugging still knows device code
///   reinterpret_cast<__gm__ T *>(p)    =>  ((__gm__ T *)(p)), which host code may write; device code is checked later
///   __ubuf__ T x[n];                   =>  a static variable in `kLocalSection`, which a pass then places in UB
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2asc::simulator {

inline constexpr std::string_view kLocalSection = "cu2asc.ub";

/// Nothing if the text needs no change. The byte after `source` must be zero.
std::optional<std::string> respell(std::string_view source);

} // namespace cu2asc::simulator
