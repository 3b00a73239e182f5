// The vocabulary of field lists. A struct's `serialize` names each member once, with its rule:
//
//   void serialize(auto& ar) {
//     ar(field("mass_kg", mass_kg, within(1, 1e6).required()), field("name", name));
//   }
//
// That one list drives the file reader, validation, the wire, recordings and hashes. A field holds
// a bool, integer, float, double, std::string, enum, std::array, std::vector, InlineVector,
// std::optional, std::variant or another such struct. A rule on a container, a Vec2 or a Vec3
// applies to each number in it. An enum E with a list of choices comes with `enum_names(E)`; one
// without is an id.
#pragma once

#include <cstddef>
#include <limits>

namespace switchback {

struct Rule {
  // Numbers are finite and lie in [min, max].
  double min = -std::numeric_limits<double>::max();
  double max = std::numeric_limits<double>::max();
  // The resolution at which a real number of a state is sent to other players. 0 is exact.
  double step = 0;
  // The most elements in a vector, or bytes in a string.
  std::size_t max_count = 256;
  // A file must give this key. Any other keeps the member's default.
  bool is_required = false;
  // State that is not sent to other players: they keep their own value, at first the default.
  bool is_local = false;
  // A table that changes a copy of another, so it requires no key.
  bool is_overlay = false;

 private:
  // Ahead of its callers, or clang cannot evaluate them at compile time.
  template <class T>
  constexpr Rule with(T Rule::* member, T value) const {
    Rule changed = *this;
    changed.*member = value;
    return changed;
  }

 public:
  constexpr Rule required() const { return with(&Rule::is_required, true); }
  constexpr Rule local() const { return with(&Rule::is_local, true); }
  constexpr Rule overlay() const { return with(&Rule::is_overlay, true); }
  constexpr Rule in_steps(double size) const { return with(&Rule::step, size); }
  constexpr Rule at_most(std::size_t count) const { return with(&Rule::max_count, count); }
};

constexpr Rule any() { return {}; }
constexpr Rule within(double min, double max) { return {.min = min, .max = max}; }
constexpr Rule within(double magnitude) { return within(-magnitude, magnitude); }

template <class T>
struct Field {
  const char* name;
  T& value;
  Rule rule;
};

template <class T>
constexpr Field<T> field(const char* name, T& value, const Rule& rule = {}) {
  return {name, value, rule};
}

}  // namespace switchback
