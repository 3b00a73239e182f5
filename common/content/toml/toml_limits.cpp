#include "common/content/toml/toml_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>

#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback {
namespace {

// toml++ takes 72 bytes for a number in a list, and up to twice that for a key, a text, a list or
// a table. So those count as two values.
constexpr std::size_t kMaxTomlValues = 2'600'000;
// It keeps the tables that headers and dotted keys make in lists, which it searches for each one.
constexpr std::size_t kMaxNamedTables = 150'000;
// It recurses once for each part of a dotted key, with no limit of its own.
constexpr int kMaxKeyParts = 16;
// Messages and suggestions copy a key many times.
constexpr std::size_t kMaxTokenBytes = std::size_t{64} << 10;

// Of the string that `text` starts with, in any of TOML's four kinds of quotes.
std::size_t quoted_size(std::string_view text) {
  const char quote = text.front();
  const std::string mark(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  const bool is_multiline = mark.size() == 3;
  for (std::size_t at = mark.size(); at < text.size(); ++at) {
    if (text[at] == '\n' && !is_multiline) return at;
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text.substr(at).starts_with(mark)) {
      // A string of several lines may end in quotes of its own.
      return is_multiline ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
    }
  }
  return text.size();
}

// Splits a text as the parser does for as long as it is valid, which is as far as the parser reads.
class TomlCounter {
 public:
  TomlCounter(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  void count() {
    while (at_ < text_.size()) {
      const std::size_t size = take_token(text_.substr(at_));
      if (parts_ > kMaxKeyParts) refuse("is nested too deeply");
      if (values_ > kMaxTomlValues) {
        refuse(
            fmt::format("takes the file past its limit of {} values, of which a key, a text, a "
                        "list or a table counts as two",
                        kMaxTomlValues));
      }
      if (named_tables_ > kMaxNamedTables) {
        refuse(fmt::format("takes the file past its limit of {} table headers and dots in keys",
                           kMaxNamedTables));
      }
      at_ += size;
    }
  }

 private:
  // Returns its size.
  std::size_t take_token(std::string_view rest) {
    const char first = rest.front();
    if (first == '#') return std::min(rest.find('\n'), rest.size());
    const std::string_view marks = in_key_ ? " \t\n#\"'[]{},=." : " \t\n#\"'[]{},=";
    const bool is_quoted = first == '"' || first == '\'';
    const std::size_t size =
        is_quoted ? quoted_size(rest) : std::min(rest.find_first_of(marks), rest.size());
    if (size > kMaxTokenBytes) {
      refuse(fmt::format("has a key or a value over the limit of {} KiB", kMaxTokenBytes >> 10));
    }
    if (size == 0) {
      take_mark(first);
      return 1;
    }
    values_ += in_key_ || is_quoted ? 2 : 1;
    return size;
  }

  void take_mark(char mark) {
    if (mark == '.' || (mark == '[' && in_key_)) {
      // Either makes a table. The brackets of a header do not nest, and "[[" is one header.
      values_ += 2;
      named_tables_ += text_.substr(at_).starts_with("[[") ? 0 : 1;
      parts_ += mark == '.' ? 1 : 0;
    } else if (mark == '[' || mark == '{') {
      values_ += 2;
      open_ += mark;
      start_entry();
    } else if ((mark == ']' || mark == '}') && !open_.empty()) {
      open_.pop_back();
      in_key_ = false;
    } else if (mark == ',' || (mark == '\n' && open_.empty())) {
      start_entry();
    } else if (mark == '=') {
      in_key_ = false;
    }
  }

  void start_entry() {
    in_key_ = !open_.ends_with('[');
    parts_ = 1;
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    const auto line = 1 + std::ranges::count(text_.substr(0, at_), '\n');
    throw InputError(fmt::format("{}:{}: {}", printable(file_), line, reason));
  }

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
  std::string open_;  // the brackets of the lists and inline tables around `at_`
  bool in_key_ = true;
  int parts_ = 1;
  std::size_t values_ = 0;
  std::size_t named_tables_ = 0;
};

}  // namespace

void check_toml_limits(std::string_view text, const std::string& file) {
  TomlCounter(text, file).count();
}

}  // namespace switchback
