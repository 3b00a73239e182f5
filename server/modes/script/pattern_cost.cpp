#include "server/modes/script/pattern_cost.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cctype>
#include <optional>
#include <vector>

namespace switchback {
namespace {

using ByteSet = std::bitset<256>;

// Lua refuses a pattern before it reaches either.
constexpr std::size_t kMaxCaptures = 64;
constexpr int kMaxDepth = 256;

struct PatternItem {
  enum class Type { kBytes, kOpen, kClose, kCaptured, kBalance, kFrontier, kEnd };
  Type type = Type::kBytes;
  ByteSet bytes;
  char repetition = 0;  // or one of ? * + -
  std::size_t capture = 0;
  std::array<char, 2> brackets{};
};

std::size_t index_of(char byte) { return static_cast<unsigned char>(byte); }

// Of what follows a %.
ByteSet class_bytes(char letter) {
  constexpr std::string_view kLetters = "acdglpsuwx";
  static const std::vector<ByteSet> kClasses = [] {
    std::vector<ByteSet> classes;
    for (const auto has : {isalpha, iscntrl, isdigit, isgraph, islower, ispunct, isspace, isupper,
                           isalnum, isxdigit}) {
      ByteSet& bytes = classes.emplace_back();
      for (int byte = 0; byte < 256; ++byte) bytes[static_cast<std::size_t>(byte)] = has(byte) != 0;
    }
    return classes;
  }();
  const std::size_t found =
      kLetters.find(static_cast<char>(std::tolower(static_cast<unsigned char>(letter))));
  if (letter == 'z' || letter == 'Z') return letter == 'z' ? ByteSet(1) : ~ByteSet(1);  // a zero
  if (found == std::string_view::npos) return ByteSet().set(index_of(letter));
  return letter == kLetters[found] ? kClasses[found] : ~kClasses[found];
}

// 0 past the end, where Lua itself will refuse the pattern.
char take_byte(std::string_view& rest) {
  const char byte = rest.empty() ? '\0' : rest.front();
  rest.remove_prefix(rest.empty() ? 0 : 1);
  return byte;
}

// After the [.
ByteSet take_set(std::string_view& rest) {
  const bool is_inverted = rest.starts_with('^');
  if (is_inverted) take_byte(rest);
  std::string_view members = rest;
  do {
    if (take_byte(rest) == '%') take_byte(rest);
  } while (!rest.empty() && rest.front() != ']');
  members.remove_suffix(rest.size());
  take_byte(rest);
  ByteSet bytes;
  while (!members.empty()) {
    const char first = take_byte(members);
    const bool is_range = first != '%' && members.starts_with('-') && members.size() > 1;
    if (is_range) take_byte(members);
    const std::size_t last = index_of(is_range ? take_byte(members) : first);
    if (first == '%') {
      bytes |= class_bytes(take_byte(members));
    } else {
      for (std::size_t byte = index_of(first); byte <= last; ++byte) bytes.set(byte);
    }
  }
  return is_inverted ? ~bytes : bytes;
}

// Anything but a parenthesis.
PatternItem take_item(std::string_view& rest) {
  using enum PatternItem::Type;
  const char first = take_byte(rest);
  if (first == '$' && rest.empty()) return {kEnd};
  const char second = first == '%' ? take_byte(rest) : '\0';
  if (second == 'b') return {.type = kBalance, .brackets = {take_byte(rest), take_byte(rest)}};
  if (second == 'f' && take_byte(rest) == '[') return {kFrontier, take_set(rest)};
  if (second >= '1' && second <= '9')
    return {.type = kCaptured, .capture = index_of(second) - index_of('1')};
  return {kBytes,
          first == '%'   ? class_bytes(second)
          : first == '[' ? take_set(rest)
          : first == '.' ? ByteSet().set()
                         : ByteSet().set(index_of(first)),
          rest.substr(0, 1).find_first_of("?*+-") == 0 ? take_byte(rest) : '\0'};
}

std::vector<PatternItem> items_of(std::string_view rest) {
  std::vector<PatternItem> items;
  std::vector<std::size_t> open;
  for (std::size_t captures = 0; !rest.empty() && captures < kMaxCaptures;) {
    if (rest.starts_with("()")) {  // a position, which has no text
      rest.remove_prefix(2);
      ++captures;
    } else if (rest.starts_with('(')) {
      take_byte(rest);
      items.push_back({.type = PatternItem::Type::kOpen, .capture = open.emplace_back(captures++)});
    } else if (rest.starts_with(')') && !open.empty()) {
      take_byte(rest);
      items.push_back({.type = PatternItem::Type::kClose, .capture = open.back()});
      open.pop_back();
    } else {
      items.push_back(take_item(rest));
    }
  }
  return items;
}

// Each function returns where its match ends. Past the limit, nothing matches.
class Matcher {
 public:
  using End = std::optional<std::size_t>;

  Matcher(std::string_view text, std::string_view pattern, double limit)
      : text_(text), items_(items_of(pattern)), limit_(limit) {}

  double steps() const { return steps_; }

  // Of the items from `next` on.
  End match(std::size_t at, std::size_t next = 0, int depth = 0) {
    for (; ++steps_ <= limit_ && next < items_.size() && depth < kMaxDepth; ++next) {
      const PatternItem& item = items_[next];
      if (item.repetition == 0) {
        const End end = match_once(item, at);
        if (!end) return {};
        at = *end;
      } else if (has_byte(item, at) || item.repetition == '+') {
        return match_repeated(at, next, depth + 1);
      }
    }
    return steps_ <= limit_ ? End(at) : End();
  }

 private:
  bool has_byte(const PatternItem& item, std::size_t at) {
    ++steps_;
    return at < text_.size() && item.bytes[index_of(text_[at])];
  }

  End match_repeated(std::size_t at, std::size_t index, int depth) {
    const PatternItem& item = items_[index];
    if (item.repetition == '-') {
      for (;; ++at) {
        if (const End end = match(at, index + 1, depth)) return end;
        if (!has_byte(item, at)) return {};
      }
    }
    std::size_t count = 0;
    while ((count == 0 || item.repetition != '?') && has_byte(item, at + count)) ++count;
    for (++count; count-- > (item.repetition == '+' ? 1 : 0);) {
      if (const End end = match(at + count, index + 1, depth)) return end;
    }
    return {};
  }

  End match_once(const PatternItem& item, std::size_t at) {
    const auto if_so = [](bool matches, std::size_t end) { return matches ? End(end) : End(); };
    auto& [start, captured] = captures_[item.capture];
    switch (item.type) {
      case PatternItem::Type::kBytes:
        return if_so(has_byte(item, at), at + 1);
      case PatternItem::Type::kOpen:
        return start = at;
      case PatternItem::Type::kClose:
        captured = text_.substr(start, at - start);
        return at;
      case PatternItem::Type::kCaptured:
        if (!captured) return {};
        steps_ += static_cast<double>(captured->size()) / 16;
        return if_so(text_.substr(at).starts_with(*captured), at + captured->size());
      case PatternItem::Type::kBalance:
        return match_balance(item.brackets, at);
      case PatternItem::Type::kFrontier:
        return if_so(!item.bytes[at > 0 ? index_of(text_[at - 1]) : 0] &&
                         item.bytes[at < text_.size() ? index_of(text_[at]) : 0],
                     at);
      default:
        return if_so(at == text_.size(), at);
    }
  }

  End match_balance(std::array<char, 2> brackets, std::size_t at) {
    if (!text_.substr(at).starts_with(brackets[0])) return {};
    for (int open = 1; ++at < text_.size(); ++steps_) {
      open += text_[at] == brackets[1] ? -1 : text_[at] == brackets[0] ? 1 : 0;
      if (open == 0) return at + 1;
    }
    return {};
  }

  std::string_view text_;
  std::vector<PatternItem> items_;
  std::array<std::pair<std::size_t, std::optional<std::string_view>>, kMaxCaptures> captures_{};
  double limit_;
  double steps_ = 0;
};

}  // namespace

double matching_steps(const PatternSearch& search, double limit) {
  const bool is_anchored = search.can_anchor && search.pattern.starts_with('^');
  Matcher matcher(search.text, search.pattern.substr(is_anchored ? 1 : 0), limit);
  Matcher::End last;
  for (std::size_t at = search.start; at <= search.text.size() && matcher.steps() <= limit;) {
    const Matcher::End end = matcher.match(at);
    if (is_anchored || (end && !search.finds_all)) break;
    const bool is_new = end && end != last;
    if (is_new) last = end;
    at = is_new ? *end : at + 1;
  }
  return matcher.steps();
}

}  // namespace switchback
