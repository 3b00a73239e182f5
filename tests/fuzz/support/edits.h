// Moves the numbers of a sound value about within their rules, and to the very ends of them, which
// changes to its bytes seldom do.
#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <vector>

#include "proto/archive/field_types.h"
#include "tests/fuzz/support/fuzz_input.h"

namespace switchback::fuzz {

struct Number {
  void* place;
  double value;
  double min;
  double max;
  void (*set)(void* place, double value);
};

template <class T, class Arithmetic = T>
Number number_at(T& value, const Rule& rule) {
  using Limits = std::numeric_limits<Arithmetic>;
  // The largest integers of 64 bits round up as doubles.
  constexpr double kFar = std::integral<Arithmetic> ? 0x1p63 - 1024 : Rule().max;
  return {&value, static_cast<double>(static_cast<Arithmetic>(value)),
          std::max({rule.min, static_cast<double>(Limits::lowest()), -kFar}),
          std::min({rule.max, static_cast<double>(Limits::max()), kFar}),
          [](void* place, double to) {
            *static_cast<T*>(place) = static_cast<T>(static_cast<Arithmetic>(to));
          }};
}

template <class T>
void list_numbers(T& value, const Rule& rule, std::vector<Number>& numbers) {
  if constexpr (std::is_arithmetic_v<T>) {
    numbers.push_back(number_at(value, rule));
  } else if constexpr (archive::NamedEnum<T>) {
    const auto last = static_cast<double>(enum_names(T{}).size() - 1);
    numbers.push_back(number_at<T, std::underlying_type_t<T>>(value, within(0, last)));
  } else if constexpr (archive::Id<T>) {
    numbers.push_back(number_at<T, std::underlying_type_t<T>>(value, any()));
  } else if constexpr (archive::ByteString<T>) {
    return;
  } else if constexpr (archive::List<T> || archive::Array<T>) {
    for (auto& element : value) list_numbers(element, rule, numbers);
  } else if constexpr (archive::Optional<T>) {
    if (value) list_numbers(*value, rule, numbers);
  } else if constexpr (archive::Variant<T>) {
    std::visit([&](auto& one) { list_numbers(one, rule, numbers); }, value);
  } else {
    archive::for_each_field(value, [&](const auto& member) {
      list_numbers(member.value, archive::Coordinates<T> ? rule : member.rule, numbers);
    });
  }
}

inline double edited(const Number& number, std::uint8_t choice) {
  const double share = (choice >> 3) / 31.0;
  const double old = number.value;
  const std::array choices{
      number.min, number.max, 0.0,      1e-300,
      -old,       old * 16,   old / 16, number.min * (1 - share) + number.max * share};
  return std::clamp(choices[choice & 7], number.min, number.max);
}

// Each edit on the tape is a word that picks a number, and a byte that says what becomes of it.
template <class T>
void edit_numbers(T& value, FuzzInput& tape) {
  std::vector<Number> numbers;
  list_numbers(value, any(), numbers);
  while (!tape.done()) {
    const Number& number = numbers[tape.word() % numbers.size()];
    number.set(number.place, edited(number, tape.byte()));
  }
}

}  // namespace switchback::fuzz
