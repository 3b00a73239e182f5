#include "proto/state/quantized_state.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string_view>

#include "proto/archive/field_types.h"
#include "proto/state/counters.h"

namespace switchback {
namespace {

using archive::BitsOf;

// Half away from zero, without a call into libm. NaN gives 0.
std::int64_t nearest(double value) {
  constexpr double kLimit = 0x1p52;
  if (!(std::abs(value) < kLimit)) return 0;
  return static_cast<std::int64_t>(value + (value < 0 ? -0.5 : 0.5));
}

QuantizedBody quantize_body(const BodyState& body) {
  const Quat& q = body.orientation;
  const std::array sizes{std::abs(q.w), std::abs(q.x), std::abs(q.y), std::abs(q.z)};
  const auto largest = static_cast<std::uint8_t>(std::ranges::max_element(sizes) - sizes.begin());
  const auto within_rule = [](const Vec3& value, const Rule& rule) {
    const Vec3 least{rule.min, rule.min, rule.min};
    const Vec3 most{rule.max, rule.max, rule.max};
    return to_steps(component_min(component_max(value, least), most), rule.step);
  };
  const auto& rules = body_rules();
  return {within_rule(body.position, rules.position), largest, smallest_three(q, largest),
          within_rule(body.velocity, rules.velocity),
          within_rule(body.angular_velocity, rules.angular_velocity)};
}

bool dequantize_body(const QuantizedBody& numbers, BodyState& body) {
  const auto& rules = body_rules();
  body = {from_steps(numbers.position, rules.position.step),
          orientation_of(numbers.orientation, numbers.largest),
          from_steps(numbers.velocity, rules.velocity.step),
          from_steps(numbers.angular_velocity, rules.angular_velocity.step)};
  const auto keeps = [](const Vec3& value, const Rule& rule) {
    return archive::keeps(rule, value.x) && archive::keeps(rule, value.y) &&
           archive::keeps(rule, value.z);
  };
  return keeps(body.position, rules.position) && keeps(body.velocity, rules.velocity) &&
         keeps(body.angular_velocity, rules.angular_velocity) &&
         length_squared(from_steps(numbers.orientation, rules.orientation.step)) <= 1;
}

// Walks a field list and hands each number that is sent to `Coder`, which either takes it or sets
// it. Lengths and choices are numbers too, so one walk serves both directions.
template <class Coder>
struct FieldWalker {
  Coder& coder;

  template <class... T>
  void operator()(const Field<T>&... fields) {
    ((fields.rule.is_local ? void() : visit(fields.value, fields.rule, fields.name)), ...);
  }

  template <class T>
  void visit(T& value, const Rule& rule, std::string_view name) {
    if constexpr (std::floating_point<T>) {
      coder.real(value, rule, name);
    } else if constexpr (std::integral<T>) {
      coder.discrete(value, rule);
    } else if constexpr (std::is_enum_v<T>) {
      auto number = number_of(value);
      coder.discrete(number, rule_of_enum<T>());
      if (number != number_of(value)) value = static_cast<T>(number);
    } else if constexpr (archive::List<T> || archive::Array<T>) {
      if constexpr (archive::List<T>) visit_length(value, rule);
      for (auto& element : value) visit(element, rule, name);
    } else if constexpr (archive::Optional<T>) {
      bool present = value.has_value();
      coder.discrete(present, any());
      if (present != value.has_value()) value = present ? T(std::in_place) : T();
      if (value) visit(*value, rule, name);
    } else if constexpr (archive::Variant<T>) {
      std::size_t index = value.index();
      coder.discrete(index, within(0, std::variant_size_v<T> - 1));
      if (index != value.index()) archive::emplace_alternative(value, index);
      std::visit([&](auto& alternative) { this->visit(alternative, rule, name); }, value);
    } else if constexpr (archive::Coordinates<T> || std::same_as<T, Quat>) {
      auto each = [&](const auto&... fields) {
        (coder.real(fields.value, rule, fields.name), ...);
      };
      value.serialize(each);
    } else if constexpr (!std::same_as<T, BodyState>) {
      value.serialize(*this);
    } else if (!coder.body(value)) {
      value.serialize(*this);
    }
  }

  template <class T>
  void visit_length(T& list, const Rule& rule) {
    std::size_t count = list.size();
    coder.discrete(count, within(0, static_cast<double>(archive::max_count<T>(rule))));
    if (count != list.size()) list.resize(count);
  }

  template <class T>
  static constexpr Rule rule_of_enum() {
    if constexpr (archive::NamedEnum<T>) return within(0, enum_names(T{}).size() - 1);
    return any();
  }
};

// What both directions keep: the vehicle's own body, which has a coding of its own, and the real
// number before this one.
class CoderBase {
 public:
  explicit CoderBase(const VehicleState& state) : body_(&state.body) {}
  bool body(const BodyState& which) const { return &which == body_; }

 protected:
  std::int64_t reference(std::string_view name) const {
    // Most names are the same literal or differ at once, which spares a call.
    if (name.size() != name_.size() || name.empty() || name[0] != name_[0]) return 0;
    return name.data() == name_.data() || name == name_ ? steps_ : 0;
  }
  void remember(std::string_view name, std::int64_t steps) {
    name_ = name;
    steps_ = steps;
  }

 private:
  const BodyState* body_;
  std::string_view name_;
  std::int64_t steps_ = 0;
};

class Quantizer : public CoderBase {
 public:
  Quantizer(const VehicleState& state, QuantizedState& into) : CoderBase(state), into_(into) {}

  template <class T>
  void discrete(const T& value, const Rule& /*rule*/) {
    into_.discrete.push_back(static_cast<std::int64_t>(value));
  }

  template <class T>
  void real(const T& value, const Rule& rule, std::string_view name) {
    if (rule.step == 0) return discrete(std::bit_cast<BitsOf<T>>(value), rule);
    const std::int64_t steps = nearest(std::clamp<double>(value, rule.min, rule.max) / rule.step);
    const std::int64_t number = wrapping_difference(steps, reference(name));
    if (number != 0 && into_.reals.size() < 64)
      into_.used_reals |= std::uint64_t{1} << into_.reals.size();
    into_.reals.push_back(number);
    remember(name, steps);
  }

 private:
  QuantizedState& into_;
};

class Dequantizer : public CoderBase {
 public:
  Dequantizer(const VehicleState& state, const QuantizedState& from, Precision precision)
      : CoderBase(state),
        discrete_(from.discrete),
        reals_(from.reals),
        // Dropped bits err again in each difference of a list.
        max_rounding_(precision == Precision::kFull
                          ? 0.5
                          : static_cast<double>(kMaxStateNumbers << dropped_bits(precision).real)) {
  }

  bool finished() const { return ok_ && discrete_.empty() && reals_.empty(); }

  template <class T>
  void discrete(T& value, const Rule& rule) {
    const std::int64_t number = take(discrete_);
    const auto narrowed = static_cast<T>(number);
    ok_ = ok_ && static_cast<std::int64_t>(narrowed) == number && archive::keeps(rule, narrowed);
    if (ok_) value = narrowed;
  }

  template <class T>
  void real(T& value, const Rule& rule, std::string_view name) {
    if (rule.step == 0) {
      BitsOf<T> bits = 0;
      discrete(bits, any());
      ok_ = ok_ && archive::keeps(rule, std::bit_cast<T>(bits));
      if (ok_) value = std::bit_cast<T>(bits);
      return;
    }
    const std::int64_t steps = wrapping_sum(take(reals_), reference(name));
    remember(name, steps);
    const double real = static_cast<double>(steps) * rule.step;
    // A limit that is no multiple of the step may have been rounded outward.
    const double kept = std::clamp(real, rule.min, rule.max);
    ok_ = ok_ && std::abs(kept - real) <= rule.step * max_rounding_;
    if (ok_) value = static_cast<T>(kept);
  }

 private:
  std::int64_t take(std::span<const std::int64_t>& numbers) {
    ok_ = ok_ && !numbers.empty();
    if (!ok_) return 0;
    const std::int64_t first = numbers.front();
    numbers = numbers.subspan(1);
    return first;
  }

  std::span<const std::int64_t> discrete_;
  std::span<const std::int64_t> reals_;
  double max_rounding_;  // steps
  bool ok_ = true;
};

bool within_a_step(std::span<const std::int64_t> a, std::span<const std::int64_t> b, int dropped) {
  return std::ranges::equal(a, b,
                            [step = std::int64_t{1} << dropped](std::int64_t x, std::int64_t y) {
                              const std::int64_t difference = wrapping_difference(x, y);
                              return difference >= -step && difference <= step;
                            });
}

}  // namespace

const BodyRules& body_rules() {
  static const BodyRules rules = [] {
    BodyRules found;
    auto archive = [&](const auto&... fields) { found = {fields.rule...}; };
    BodyState().serialize(archive);
    return found;
  }();
  return rules;
}

Steps3 to_steps(const Vec3& value, double step) {
  const Vec3 scaled = value / step;
  return {nearest(scaled.x), nearest(scaled.y), nearest(scaled.z)};
}

Vec3 from_steps(const Steps3& steps, double step) {
  const auto real = [&](std::size_t axis) { return static_cast<double>(steps[axis]) * step; };
  return {real(0), real(1), real(2)};
}

Steps3 smallest_three(const Quat& q, std::uint8_t largest) {
  const std::array all{q.w, q.x, q.y, q.z};
  const auto other = [&](std::size_t index) { return all[index < largest ? index : index + 1]; };
  const Vec3 three{other(0), other(1), other(2)};
  return to_steps(all[largest] < 0 ? -three : three, body_rules().orientation.step);
}

Quat orientation_of(const Steps3& steps, std::uint8_t largest) {
  const Vec3 three = from_steps(steps, body_rules().orientation.step);
  const double last = std::sqrt(std::max(0.0, 1 - length_squared(three)));
  switch (largest) {
    case 0:
      return {last, three.x, three.y, three.z};
    case 1:
      return {three.x, last, three.y, three.z};
    case 2:
      return {three.x, three.y, last, three.z};
    default:
      return {three.x, three.y, three.z, last};
  }
}

// Flattened, the walk has every rule and name as a constant.
[[gnu::flatten]] void quantize(const VehicleState& state, QuantizedState& into) {
  into.body = quantize_body(state.body);
  into.discrete.clear();
  into.reals.clear();
  into.used_reals = 0;
  into.upcoming = {};
  Quantizer quantizer(state, into);
  FieldWalker<Quantizer> walk{quantizer};
  // A field list is not const, but the walk writes only what its coder changes, which is nothing.
  const_cast<VehicleState&>(state).serialize(walk);  // NOLINT(*-const-cast)
}

bool dequantize(const QuantizedState& numbers, VehicleState& state, Precision precision) {
  Dequantizer dequantizer(state, numbers, precision);
  FieldWalker<Dequantizer> walk{dequantizer};
  state.serialize(walk);
  return dequantizer.finished() && dequantize_body(numbers.body, state.body);
}

bool equal_within_a_step(const QuantizedState& a, const QuantizedState& b, Precision precision) {
  const DroppedBits& dropped = dropped_bits(precision);
  return a.discrete == b.discrete && a.body.largest == b.body.largest &&
         within_a_step(a.body.position, b.body.position, dropped.position) &&
         within_a_step(a.body.orientation, b.body.orientation, dropped.orientation) &&
         within_a_step(a.body.velocity, b.body.velocity, dropped.velocity) &&
         within_a_step(a.body.angular_velocity, b.body.angular_velocity,
                       dropped.angular_velocity) &&
         within_a_step(a.reals, b.reals, dropped.real);
}

}  // namespace switchback
