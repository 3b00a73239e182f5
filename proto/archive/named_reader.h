// Reads values that were written under another version of their field list. Fields, choices and
// alternatives are matched by name. A missing field keeps its default.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "proto/archive/field_types.h"
#include "proto/archive/schema.h"

namespace switchback {

// A default may break a rule, so check what was read with `find_broken_rule`. Malformed bytes, or
// lists that need more than `memory_limit` bytes in all, fail the bit reader.
class NamedReader {
 public:
  NamedReader(BitReader& bits, std::size_t memory_limit)
      : bits_(bits), memory_left_(memory_limit) {}

  // False if the value holds an unknown choice or alternative, or a field whose type has changed
  // beyond conversion. An element of a list that does is left out, and the list counts as read.
  template <class T>
  bool read(T& value, const Schema& stored) {
    if (!bits_.ok()) return false;
    if constexpr (archive::Optional<T>) {
      return read_optional(value, stored);
    } else if constexpr (std::is_arithmetic_v<T>) {
      return read_number(value, stored);
    } else if constexpr (archive::Id<T>) {
      std::underlying_type_t<T> number{};
      const bool known = read_number(number, stored);
      value = static_cast<T>(number);
      return known;
    } else if constexpr (archive::NamedEnum<T>) {
      return stored.kind == Kind::kChoice ? read_choice(value, stored) : skip(stored);
    } else if constexpr (archive::ByteString<T>) {
      return stored.kind == Kind::kBytes ? read_bytes(value) : skip(stored);
    } else if constexpr (archive::List<T> || archive::Array<T>) {
      return stored.kind == Kind::kList ? read_list(value, stored.parts[0]) : skip(stored);
    } else if constexpr (archive::Variant<T>) {
      return stored.kind == Kind::kVariant ? read_variant(value, stored) : skip(stored);
    } else {
      return stored.kind == Kind::kRecord ? read_record(value, stored) : skip(stored);
    }
  }

 private:
  using Kind = Schema::Kind;

  bool skip(const Schema& stored) {
    skip_value(bits_, stored);
    return false;
  }

  bool allocate(std::size_t size) {
    if (size > memory_left_) bits_.fail();
    if (bits_.ok()) memory_left_ -= size;
    return bits_.ok();
  }

  template <class T, class Stored>
  static bool convert(T& value, Stored stored) {
    if constexpr (std::same_as<T, bool>) {
      value = stored != 0;
    } else if constexpr (std::floating_point<T>) {
      value = static_cast<T>(stored);
    } else if constexpr (std::integral<Stored>) {
      if (!std::in_range<T>(stored)) return false;
      value = static_cast<T>(stored);
    }
    return std::floating_point<T> || std::integral<Stored>;
  }

  template <class T>
  bool read_number(T& value, const Schema& stored) {
    switch (stored.kind) {
      case Kind::kBool:
      case Kind::kUnsigned:
        return convert(value, read_varint(bits_));
      case Kind::kSigned:
        return convert(value, unzigzag(read_varint(bits_)));
      case Kind::kFloat:
        return convert(value,
                       std::bit_cast<float>(static_cast<std::uint32_t>(bits_.read_bits(32))));
      case Kind::kDouble:
        return convert(value, std::bit_cast<double>(bits_.read_bits(64)));
      default:
        return skip(stored);
    }
  }

  template <class T>
  bool read_optional(std::optional<T>& value, const Schema& stored) {
    if (stored.kind != Kind::kOptional) return read(value.emplace(), stored);
    value.reset();
    return read_index(bits_, 2) == 0 || read(value.emplace(), stored.parts[0]);
  }

  template <class T>
  bool read_choice(T& value, const Schema& stored) {
    const std::size_t index = read_index(bits_, stored.names.size());
    if (!bits_.ok()) return false;
    const auto names = enum_names(T{});
    const auto found = std::find(names.begin(), names.end(), stored.names[index]);
    if (found != names.end()) value = static_cast<T>(found - names.begin());
    return found != names.end();
  }

  template <class T>
  bool read_bytes(T& value) {
    const std::size_t count = read_count(bits_);
    if (!allocate(count)) return false;
    value.resize(count);
    bits_.read_bytes({reinterpret_cast<std::uint8_t*>(value.data()), count});
    return true;
  }

  template <archive::Array T>
  bool read_list(T& array, const Schema& stored) {
    const std::size_t count = read_count(bits_);
    bool known = count == array.size();
    for (std::size_t i = 0; i < count && bits_.ok(); ++i) {
      known = (i < array.size() ? read(array[i], stored) : skip(stored)) && known;
    }
    return known;
  }

  template <archive::List T>
  bool read_list(T& list, const Schema& stored) {
    const std::size_t count = read_count(bits_);
    list.clear();
    if constexpr (requires { T::kCapacity; }) {
      if (count > T::kCapacity) bits_.fail();
    } else if (allocate(count * sizeof(typename T::value_type))) {
      list.reserve(count);
    }
    for (std::size_t i = 0; i < count && bits_.ok(); ++i) {
      if (!read(list.emplace_back(), stored)) list.pop_back();
    }
    return true;
  }

  template <class... Alternatives>
  bool read_variant(std::variant<Alternatives...>& value, const Schema& stored) {
    const std::size_t index = read_index(bits_, stored.names.size());
    if (!bits_.ok()) return false;
    const std::array<std::string_view, sizeof...(Alternatives)> names{Alternatives::kName...};
    const auto found = std::ranges::find(names, stored.names[index]);
    if (found == names.end()) return skip(stored.parts[index]);
    archive::emplace_alternative(value, static_cast<std::size_t>(found - names.begin()));
    return std::visit([&](auto& one) { return this->read(one, stored.parts[index]); }, value);
  }

  // Each pass over our fields takes the stored ones that come in the same order, so an unchanged
  // list takes one pass. A pass that takes none has met a field that we do not have.
  template <class T>
  bool read_record(T& record, const Schema& stored) {
    if (stored.parts.empty()) bits_.read_bits(8);
    bool known = true;
    for (std::size_t next = 0; next < stored.parts.size() && bits_.ok();) {
      const std::size_t before = next;
      archive::for_each_field(record, [&](const auto& member) {
        if (next == stored.names.size() || stored.names[next] != member.name) return;
        known = this->read(member.value, stored.parts[next++]) && known;
      });
      if (next == before) skip(stored.parts[next++]);
    }
    return known;
  }

  BitReader& bits_;
  std::size_t memory_left_;
};

}  // namespace switchback
