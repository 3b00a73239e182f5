#include "proto/archive/state_hash.h"

#include <bit>
#include <string_view>
#include <vector>

#include "proto/archive/field_types.h"

namespace switchback {
namespace {

// The finalizer of SplitMix64, which is one to one.
std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

std::uint64_t chain_hash(std::uint64_t hash, std::uint64_t next) {
  return scramble(hash + 0x9e3779b97f4a7c15) ^ next;
}

template <class Record>
std::vector<std::uint64_t> field_name_hashes(const Record& record) {
  std::vector<std::uint64_t> hashes;
  archive::for_each_field(record, [&](const auto& each) {
    std::uint64_t& hash = hashes.emplace_back();
    for (const char letter : std::string_view(each.name)) {
      hash = scramble(hash + static_cast<unsigned char>(letter));
    }
  });
  return hashes;
}

// 0 for a value whose numbers are all zero, and whose lists and options are all empty.
template <class T>
std::uint64_t hash_of(const T& value) {
  std::uint64_t hash = 0;
  if constexpr (std::floating_point<T>) {
    hash = std::bit_cast<archive::BitsOf<T>>(value);
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    hash = static_cast<std::uint64_t>(value);  // NOLINT(*-signed-char-misuse)
  } else if constexpr (archive::List<T> || archive::Array<T>) {
    bool is_zero = archive::Array<T> || value.empty();
    for (const auto& element : value) {
      const std::uint64_t own = hash_of(element);
      is_zero = is_zero && own == 0;
      hash = chain_hash(hash, own);
    }
    if (is_zero) hash = 0;
  } else if constexpr (archive::Optional<T>) {
    if (value) hash = chain_hash(0, hash_of(*value));
  } else if constexpr (archive::Variant<T>) {
    hash = scramble(value.index()) ^ std::visit([](const auto& v) { return hash_of(v); }, value);
  } else {
    static const std::vector<std::uint64_t> names = field_name_hashes(value);
    auto name = names.begin();
    archive::for_each_field(value, [&](const auto& each) {
      if (const std::uint64_t own = hash_of(each.value)) hash += scramble(own ^ *name);
      ++name;
    });
  }
  return hash;
}

}  // namespace

std::uint64_t state_hash(const WorldState& state) { return hash_of(state); }
std::uint64_t state_hash(const VehicleState& state) { return hash_of(state); }

}  // namespace switchback
