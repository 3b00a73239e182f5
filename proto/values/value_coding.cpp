#include "proto/values/value_coding.h"

#include <bit>
#include <cmath>

#include "proto/archive/schema.h"

namespace switchback {
namespace {

enum class Tag : std::uint8_t {
  kNull,
  kFalse,
  kTrue,
  kWhole,
  kReal,
  kText,
  kVector,
  kList,
  kTable
};

struct ValueWriter {
  BitWriter bits;

  void head(Tag tag, std::optional<std::uint64_t> number = {}) {
    bits.write_bits(static_cast<std::uint8_t>(tag), 8);
    if (number) write_varint(bits, *number);
  }
  void real(double number) {
    bits.write_bits(std::bit_cast<std::uint64_t>(std::isfinite(number) ? number : 0), 64);
  }

  void operator()(std::monostate /*null*/) { head(Tag::kNull); }
  void operator()(bool flag) { head(flag ? Tag::kTrue : Tag::kFalse); }
  void operator()(double number) {
    if (std::abs(number) <= 0x1p53 && number == std::floor(number))
      return head(Tag::kWhole, zigzag(static_cast<std::int64_t>(number)));
    head(Tag::kReal);
    real(number);
  }
  void operator()(const std::string& text) {
    head(Tag::kText, text.size());
    bits.write_bytes(bytes_of(text));
  }
  void operator()(const Vec3& vector) {
    head(Tag::kVector);
    for (const double number : {vector.x, vector.y, vector.z}) real(number);
  }
  void operator()(const Value::List& list) {
    head(Tag::kList, list.size());
    for (const Value& item : list) std::visit(*this, item.data());
  }
  void operator()(const Value::Table& table) {
    head(Tag::kTable, table.size());
    for (const auto& [key, member] : table) {
      write_varint(bits, key.size());
      bits.write_bytes(bytes_of(key));
      std::visit(*this, member.data());
    }
  }
};

struct ValueReader {
  BitReader bits;

  double real() {
    const auto number = std::bit_cast<double>(bits.read_bits(64));
    if (!std::isfinite(number)) bits.fail();
    return number;
  }
  std::string text() {
    std::string letters(read_count(bits), '\0');
    bits.read_bytes({reinterpret_cast<std::uint8_t*>(letters.data()), letters.size()});
    return letters;
  }
  Value list(int depth) {
    Value::List items;
    for (std::size_t left = read_count(bits); left > 0 && bits.ok(); --left)
      items.push_back(value(depth));
    return items;
  }
  Value table(int depth) {
    Value::Table members;
    for (std::size_t left = read_count(bits); left > 0 && bits.ok(); --left) {
      Value& member = members[text()];
      member = value(depth);
    }
    return members;
  }
  Value value(int depth) {
    if (depth > kMaxValueDepth) bits.fail();
    switch (static_cast<Tag>(read_index(bits, static_cast<std::size_t>(Tag::kTable) + 1))) {
      case Tag::kNull:
        break;
      case Tag::kFalse:
        return false;
      case Tag::kTrue:
        return true;
      case Tag::kWhole:
        return unzigzag(read_varint(bits));
      case Tag::kReal:
        return real();
      case Tag::kText:
        return text();
      case Tag::kVector:
        return Vec3{real(), real(), real()};
      case Tag::kList:
        return list(depth + 1);
      case Tag::kTable:
        return table(depth + 1);
    }
    return {};
  }
};

}  // namespace

Bytes encode_value(const Value& value) {
  ValueWriter writer;
  std::visit(writer, value.data());
  return {writer.bits.bytes().begin(), writer.bits.bytes().end()};
}

std::optional<Value> decode_value(ByteView bytes) {
  ValueReader reader{BitReader(bytes)};
  Value value = reader.value(0);
  if (!reader.bits.finished()) return std::nullopt;
  return value;
}

}  // namespace switchback
