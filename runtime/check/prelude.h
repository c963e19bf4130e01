// Comes before each file that `cu2asc check` reads against the vendor's headers in their CPU-debug mode.
#pragma once

#include <cstdint>

#include "kernel_log.h"

// CANN 8 lacks the keywords that state a kernel's kind.
#ifndef __vector__
#define __vector__
#endif
#ifndef __cube__
#define __cube__
#endif
#ifndef __mix__
#define __mix__(...)
#endif
#ifndef __schedmode__
#define __schedmode__(...)
#endif

// The headers test most element types by assertions that run only in a debug build. Those that the compiler can
// evaluate become errors here.
namespace cu2asc_check {

constexpr bool startsWith(const char *text, const char *start) {
  return *start == 0 || (*text == *start && startsWith(text + 1, start + 1));
}

constexpr bool contains(const char *text, const char *part) {
  while (*text != 0 && !startsWith(text, part)) ++text;
  return *text != 0;
}

/// An assertion that speaks of the comparison mode holds for only some values of that run-time argument.
constexpr bool isAboutTypes(const char *condition, const char *action) {
  if (contains(action, "cmpMode")) return false;
  while (*condition == '(' || *condition == ' ') ++condition;
  return startsWith(condition, "SupportType<") || startsWith(condition, "std::is_same<") ||
         startsWith(condition, "IsSameType<");
}

void require(bool holds, bool aboutTypes)
    __attribute__((diagnose_if(aboutTypes && !holds, "the target does not support this element type here", "error")));

} // namespace cu2asc_check

#undef ASCENDC_ASSERT
#define ASCENDC_ASSERT(condition, ...)                                                                                 \
  ::cu2asc_check::require(static_cast<bool>(condition), ::cu2asc_check::isAboutTypes(#condition, #__VA_ARGS__))
