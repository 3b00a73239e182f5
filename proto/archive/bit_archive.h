// Cereal archives that pack a field list into bits, exactly and by position. Cereal's own archives
// trust the lengths that they read; this one checks every value against its rule.
//
// Include this in .cpp files only: Cereal is slow to compile.
#pragma once

#include <bit>
#include <cereal/cereal.hpp>
#include <cstdint>
#include <optional>

#include "common/core/bytes.h"
#include "proto/archive/bit_stream.h"
#include "proto/archive/field_types.h"

namespace switchback {
namespace archive {

class BitOutput : public cereal::OutputArchive<BitOutput, cereal::AllowEmptyClassElision> {
 public:
  explicit BitOutput(BitWriter& bits) : OutputArchive(this), bits_(bits) {}

  template <class T>
  void put(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      bits_.write_bool(value);
    } else if constexpr (std::integral<T>) {
      put_integer(value);
    } else if constexpr (std::floating_point<T>) {
      bits_.write_bits(std::bit_cast<BitsOf<T>>(value), 8 * sizeof(T));
    } else if constexpr (NamedEnum<T>) {
      bits_.write_unsigned(static_cast<std::uint64_t>(value));
    } else if constexpr (Id<T>) {
      put_integer(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (ByteString<T>) {
      bits_.write_wide(value.size());
      bits_.write_bytes({reinterpret_cast<const std::uint8_t*>(value.data()), value.size()});
    } else if constexpr (List<T> || Array<T>) {
      if constexpr (List<T>) bits_.write_wide(value.size());
      for (const auto& element : value) put(element);
    } else if constexpr (Optional<T>) {
      bits_.write_bool(value.has_value());
      if (value) put(*value);
    } else if constexpr (Variant<T>) {
      bits_.write_unsigned(value.index());
      std::visit([this](const auto& alternative) { this->put(alternative); }, value);
    } else {
      (*this)(value);
    }
  }

 private:
  template <class T>
  void put_integer(T value) {
    if constexpr (sizeof(T) == 1) {
      bits_.write_bits(static_cast<std::uint8_t>(value), 8);
    } else if constexpr (std::is_signed_v<T>) {
      bits_.write_wide(zigzag(value));
    } else {
      bits_.write_wide(value);
    }
  }

  BitWriter& bits_;
};

class BitInput : public cereal::InputArchive<BitInput, cereal::AllowEmptyClassElision> {
 public:
  explicit BitInput(BitReader& bits) : InputArchive(this), bits_(bits) {}

  template <class T>
  void get(T& value, const Rule& rule) {
    if constexpr (std::same_as<T, bool>) {
      value = bits_.read_bool();
    } else if constexpr (std::is_arithmetic_v<T>) {
      value = get_number<T>();
      require(keeps(rule, value));
    } else if constexpr (NamedEnum<T>) {
      value = static_cast<T>(get_index(enum_names(T{}).size()));
    } else if constexpr (Id<T>) {
      value = static_cast<T>(get_number<std::underlying_type_t<T>>());
    } else if constexpr (ByteString<T>) {
      value.resize(get_count(std::min(rule.max_count, bits_.bits_left() / 8)));
      bits_.read_bytes({reinterpret_cast<std::uint8_t*>(value.data()), value.size()});
    } else if constexpr (List<T>) {
      get_list(value, rule);
    } else if constexpr (Array<T>) {
      for (auto& element : value) get(element, rule);
    } else if constexpr (Optional<T>) {
      value.reset();
      if (bits_.read_bool()) get(value.emplace(), rule);
    } else if constexpr (Variant<T>) {
      emplace_alternative(value, get_index(std::variant_size_v<T>));
      std::visit([&](auto& alternative) { this->get(alternative, rule); }, value);
    } else if constexpr (Coordinates<T>) {
      get(value.x, rule);
      get(value.y, rule);
      if constexpr (std::same_as<T, Vec3>) get(value.z, rule);
    } else {
      (*this)(value);
    }
  }

 private:
  bool require(bool condition) {
    if (!condition) bits_.fail();
    return condition;
  }

  template <class T>
  T get_number() {
    if constexpr (std::floating_point<T>) {
      return std::bit_cast<T>(static_cast<BitsOf<T>>(bits_.read_bits(8 * sizeof(T))));
    } else if constexpr (sizeof(T) == 1) {
      return static_cast<T>(bits_.read_bits(8));
    } else if constexpr (std::is_signed_v<T>) {
      return narrow<T>(unzigzag(bits_.read_wide()));
    } else {
      return narrow<T>(bits_.read_wide());
    }
  }

  template <class T, class Wide>
  T narrow(Wide value) {
    return require(std::in_range<T>(value)) ? static_cast<T>(value) : T{};
  }

  std::size_t get_index(std::size_t choices) {
    const std::uint64_t index = bits_.read_unsigned();
    return require(index < choices) ? index : 0;
  }

  std::size_t get_count(std::size_t limit) {
    const std::uint64_t count = bits_.read_wide();
    return require(count <= limit) ? count : 0;
  }

  // The list grows only as elements really arrive, so a false count allocates nothing.
  template <class T>
  void get_list(T& list, const Rule& rule) {
    const std::size_t count = get_count(std::min(max_count<T>(rule), bits_.bits_left()));
    list.clear();
    while (list.size() < count && bits_.ok()) get(list.emplace_back(), rule);
  }

  BitReader& bits_;
};

template <class T>
void save(BitOutput& output, const Field<T>& field) {
  output.put(field.value);
}

template <class T>
void load(BitInput& input, Field<T>& field) {
  input.get(field.value, field.rule);
}

}  // namespace archive

// For any type that a field may hold. Rules are checked when reading, not here.
template <class T>
void write_value(BitWriter& bits, const T& value) {
  archive::BitOutput(bits).put(value);
}

// A broken rule fails the reader, and then `value` is not to be used.
template <class T>
void read_value(BitReader& bits, T& value, const Rule& rule = {}) {
  archive::BitInput(bits).get(value, rule);
}

template <class T>
Bytes encode(const T& value) {
  BitWriter bits;
  write_value(bits, value);
  return {bits.bytes().begin(), bits.bytes().end()};
}

// Nothing unless `bytes` are exactly what `encode` makes of a value that keeps every rule.
template <class T>
std::optional<T> decode(ByteView bytes) {
  BitReader bits(bytes);
  std::optional<T> value(std::in_place);
  read_value(bits, *value);
  if (!bits.finished()) value.reset();
  return value;
}

}  // namespace switchback

CEREAL_SETUP_ARCHIVE_TRAITS(switchback::archive::BitInput, switchback::archive::BitOutput)
