// A fuzz target is a few parsers. The first byte of an input is the letter of one of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/core/bytes.h"

namespace switchback {
class TemporaryDirectory;
}

namespace switchback::fuzz {

using Seeds = std::vector<Bytes>;

struct Parser {
  char letter;  // saved findings depend on it
  // Returns whether the product accepted the bytes. It may refuse them with InputError too.
  bool (*run)(ByteView bytes);
  // From the real encoders and the shipped assets. Every one is accepted.
  Seeds (*seeds)();
};

struct Target {
  std::string_view name;
  std::vector<Parser> parsers;
  std::vector<std::string> words;  // for libFuzzer's dictionary

  // Returns whether the input was accepted. An exception that leaves this is a finding.
  bool run(ByteView input) const;
  // Each with its letter.
  Seeds seeds() const;
};

Target packets_target();
Target handshake_target();
Target content_target();
Target recordings_target();
Target csv_target();
Target status_target();

// Throws std::logic_error, with `promise` as its message, unless it is kept.
void require(bool kept, const char* promise);

// For the parsers that take a path. It lasts as long as the process.
const TemporaryDirectory& scratch_folder();

inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline Bytes copy_of(std::string_view text) { return copy_of(bytes_of(text)); }

}  // namespace switchback::fuzz
