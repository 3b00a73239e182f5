// Describes a field list as a `Schema`, and writes values in the form that it describes.
#pragma once

#include <bit>
#include <cstdint>

#include "proto/archive/field_types.h"
#include "proto/archive/schema.h"

namespace switchback {

template <class T>
Schema schema_of() {
  using Kind = Schema::Kind;
  if constexpr (std::same_as<T, bool>) {
    return {Kind::kBool};
  } else if constexpr (std::integral<T>) {
    return {std::is_signed_v<T> ? Kind::kSigned : Kind::kUnsigned};
  } else if constexpr (std::floating_point<T>) {
    return {sizeof(T) == 4 ? Kind::kFloat : Kind::kDouble};
  } else if constexpr (archive::NamedEnum<T>) {
    const auto names = enum_names(T{});
    return {Kind::kChoice, std::vector<std::string>(names.begin(), names.end())};
  } else if constexpr (archive::Id<T>) {
    return schema_of<std::underlying_type_t<T>>();
  } else if constexpr (archive::ByteString<T>) {
    return {Kind::kBytes};
  } else if constexpr (archive::List<T> || archive::Array<T> || archive::Optional<T>) {
    return {.kind = archive::Optional<T> ? Kind::kOptional : Kind::kList,
            .parts = {schema_of<typename T::value_type>()}};
  } else if constexpr (archive::Variant<T>) {
    return []<class... Each>(const std::variant<Each...>* /*tag*/) {
      return Schema{Kind::kVariant, {std::string(Each::kName)...}, {schema_of<Each>()...}};
    }(static_cast<const T*>(nullptr));
  } else {
    Schema schema{.kind = Kind::kRecord};
    T example{};
    archive::for_each_field(example, [&]<class Member>(const Field<Member>& member) {
      schema.names.emplace_back(member.name);
      schema.parts.push_back(schema_of<Member>());
    });
    return schema;
  }
}

template <class T>
void write_named(BitWriter& bits, const T& value) {
  if constexpr (std::floating_point<T>) {
    bits.write_bits(std::bit_cast<archive::BitsOf<T>>(value), 8 * sizeof(T));
  } else if constexpr (std::signed_integral<T>) {
    write_varint(bits, zigzag(value));
  } else if constexpr (std::integral<T> || archive::NamedEnum<T>) {
    write_varint(bits, static_cast<std::uint64_t>(value));
  } else if constexpr (archive::Id<T>) {
    write_named(bits, static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (archive::ByteString<T>) {
    write_varint(bits, value.size());
    bits.write_bytes({reinterpret_cast<const std::uint8_t*>(value.data()), value.size()});
  } else if constexpr (archive::List<T> || archive::Array<T>) {
    write_varint(bits, value.size());
    for (const auto& element : value) write_named(bits, element);
  } else if constexpr (archive::Optional<T>) {
    write_named(bits, value.has_value());
    if (value) write_named(bits, *value);
  } else if constexpr (archive::Variant<T>) {
    write_varint(bits, value.index());
    std::visit([&](const auto& alternative) { write_named(bits, alternative); }, value);
  } else {
    const std::size_t start = bits.bit_count();
    archive::for_each_field(value, [&](const auto& member) { write_named(bits, member.value); });
    if (bits.bit_count() == start) bits.write_bits(0, 8);
  }
}

// The schema, and then the value.
template <class T>
void write_described(BitWriter& bits, const T& value) {
  write_schema(bits, schema_of<T>());
  write_named(bits, value);
}

}  // namespace switchback
