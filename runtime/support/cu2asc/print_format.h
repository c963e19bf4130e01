/// The host's half of device printf: formats one call from its format string and its arguments' bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

namespace cu2asc {

/// A string that only the device knows comes ahead of its call, one `kLetter` record for each letter and the final
/// zero. The call then has `kSentText` for its index.
constexpr uint32_t kSentText = 0xffffffff, kLetter = 0xfffffffe;

/// Integers are extended to 64 bits, floating values are doubles, and a string is an index into `strings`.
class PrintFormatter {
public:
  PrintFormatter(const std::vector<const char *> &strings, const uint64_t *arguments, size_t count,
                 std::string sent = {})
      : strings_(strings), sent_(std::move(sent)), next_(arguments), end_(arguments + count) {}

  std::string format(uint64_t formatIndex) {
    for (const char *cursor = stringAt(formatIndex); *cursor != '\0';) {
      if (*cursor == '%')
        cursor = convert(cursor);
      else
        text_ += *cursor++;
    }
    return text_;
  }

private:
  const char *stringAt(uint64_t index) {
    if (static_cast<uint32_t>(index) != kSentText) return index < strings_.size() ? strings_[index] : "(null)";
    const char *text = sent_.c_str() + std::min(sentUsed_, sent_.size());
    sentUsed_ += std::strlen(text) + 1;
    return text;
  }
  uint64_t take() { return next_ < end_ ? *next_++ : 0; }

  template <class T> void append(const std::string &specifier, T value) {
    const int length = std::snprintf(nullptr, 0, specifier.c_str(), value);
    if (length < 0) return;
    std::vector<char> piece(static_cast<size_t>(length) + 1);
    std::snprintf(piece.data(), piece.size(), specifier.c_str(), value);
    text_.append(piece.data(), static_cast<size_t>(length));
  }

  /// Prints the conversion that starts at `start`, and gives its end. One that CUDA lacks is printed as it stands.
  const char *convert(const char *start) {
    std::string specifier = "%";
    const char *cursor = start + 1;
    for (; *cursor != '\0' && std::strchr("-+ #.*0123456789", *cursor) != nullptr; ++cursor) {
      const int32_t given = *cursor == '*' ? static_cast<int32_t>(take()) : 0;
      if (*cursor != '*')
        specifier += *cursor;
      else if (given < 0 && specifier.back() == '.')
        specifier.pop_back(); // A negative precision counts as none.
      else
        specifier += std::to_string(given);
    }
    const std::string size(cursor, std::strspn(cursor, "hlLzjt"));
    cursor += size.size();
    const char kind = *cursor;
    if (kind == '\0') {
      text_ += start;
      return cursor;
    }
    if (kind == '%')
      text_ += '%';
    else if (kind == 's')
      append(specifier + kind, stringAt(take()));
    else if (kind == 'c')
      append(specifier + kind, static_cast<int>(take()));
    else if (kind == 'p')
      append(specifier + kind, reinterpret_cast<void *>(take()));
    else if (std::strchr("diouxX", kind) != nullptr)
      appendInteger(specifier, size, kind);
    else if (std::strchr("aAeEfFgG", kind) != nullptr)
      appendReal(specifier + kind);
    else
      text_.append(start, cursor + 1);
    return cursor + 1;
  }

  void appendInteger(const std::string &specifier, const std::string &size, char kind) {
    if (size.empty() || size[0] == 'h')
      append(specifier + size + kind, static_cast<int>(take()));
    else
      append(specifier + "ll" + kind, static_cast<long long>(take()));
  }

  void appendReal(const std::string &specifier) {
    const uint64_t bits = take();
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    append(specifier, value);
  }

  const std::vector<const char *> &strings_;
  const std::string sent_;
  size_t sentUsed_ = 0;
  const uint64_t *next_, *end_;
  std::string text_;
};

} // namespace cu2asc
