// libFuzzer's way into one target. `--prepare=DIR` writes DIR/seeds/ and DIR/words, and exits.
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/support/target.h"

namespace switchback::fuzz {
namespace {

const Target& target() {
  static const Target kTarget = SWITCHBACK_FUZZ_TARGET();
  return kTarget;
}

void prepare(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder / "seeds");
  int count = 0;
  for (const Bytes& seed : target().seeds()) {
    std::ofstream(folder / "seeds" / std::to_string(++count), std::ios::binary) << text_of(seed);
  }
  std::ofstream words(folder / "words");
  words << "# libFuzzer refuses an empty dictionary.\n";
  for (const std::string& word : target().words) {
    words << '"';
    for (const std::uint8_t byte : bytes_of(word)) words << fmt::format("\\x{:02x}", byte);
    words << "\"\n";
  }
}

}  // namespace
}  // namespace switchback::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks these up by name
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  constexpr std::string_view kFlag = "--prepare=";
  for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
    if (!argument.starts_with(kFlag)) continue;
    switchback::fuzz::prepare(argument.substr(kFlag.size()));
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  switchback::fuzz::target().run({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
