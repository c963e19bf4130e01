/// Lets a template kernel's launcher recognise template arguments that it cannot name where it stands.
#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace cu2asc {
namespace detail {

/// Whether the argument in a signature such as "f() [T = ns::Name<int>]" is `name`, give or take scopes and arguments.
constexpr bool mentions(std::string_view signature, std::string_view name) {
  std::string_view spelled = signature.substr(signature.find(" = ") + 3);
  spelled =
      spelled.substr(0, name.find('<') == std::string_view::npos ? spelled.find_first_of("<]") : spelled.size() - 1);
  if (spelled.size() < name.size() || spelled.substr(spelled.size() - name.size()) != name) return false;
  return spelled.size() == name.size() ||
         std::string_view(":&").find(spelled[spelled.size() - name.size() - 1]) != std::string_view::npos;
}

template <size_t kIndex, class... Types> struct TypeAt {
  using Type = void;
};
template <size_t kIndex, class First, class... Rest> struct TypeAt<kIndex, First, Rest...> {
  using Type = std::conditional_t<kIndex == 0, First, typename TypeAt<kIndex - 1, Rest...>::Type>;
};

template <size_t kIndex, class> struct ArgumentOf : TypeAt<kIndex> {};
template <size_t kIndex, template <class...> class Template, class... Arguments>
struct ArgumentOf<kIndex, Template<Arguments...>> : TypeAt<kIndex, Arguments...> {};

template <size_t kIndex, auto... kValues> constexpr long long valueAt() {
  constexpr long long kAll[] = {static_cast<long long>(kValues)..., 0};
  return kAll[kIndex < sizeof...(kValues) ? kIndex : sizeof...(kValues)];
}

} // namespace detail

template <class T> constexpr bool isNamed(std::string_view name) { return detail::mentions(__PRETTY_FUNCTION__, name); }
template <auto T> constexpr bool isNamed(std::string_view name) { return detail::mentions(__PRETTY_FUNCTION__, name); }
template <template <class...> class T> constexpr bool isNamed(std::string_view name) {
  return detail::mentions(__PRETTY_FUNCTION__, name);
}

/// These give void, or 0, past the end, so that a condition can be asked of any instantiation.
template <size_t kIndex, class... Types> using TypeAt = typename detail::TypeAt<kIndex, Types...>::Type;
template <size_t kIndex, class Specialization> using ArgumentOf =
    typename detail::ArgumentOf<kIndex, Specialization>::Type;
template <size_t kIndex, auto... kValues> constexpr long long kValueAt = detail::valueAt<kIndex, kValues...>();

/// A `__device__` lambda, marked with its place in the CUDA source. The host only carries its captures.
template <unsigned kLine, unsigned kColumn, class Closure> struct DeviceLambda : Closure {};

template <unsigned kLine, unsigned kColumn, class Closure>
DeviceLambda<kLine, kColumn, Closure> deviceLambda(Closure closure) {
  return {closure};
}

template <class T, unsigned kLine, unsigned kColumn> constexpr bool kIsLambdaAt = false;
template <class Closure, unsigned kLine, unsigned kColumn>
constexpr bool kIsLambdaAt<DeviceLambda<kLine, kColumn, Closure>, kLine, kColumn> = true;

} // namespace cu2asc
