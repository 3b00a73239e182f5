#include "tests/fuzz/support/target.h"

#include <algorithm>
#include <stdexcept>

#include "common/core/error.h"
#include "common/platform/log.h"
#include "tests/support/process/files.h"

namespace switchback::fuzz {

bool Target::run(ByteView input) const {
  log::set_level(log::Level::kOff);
  if (input.empty()) return false;
  const auto parser = std::ranges::find(parsers, static_cast<char>(input[0]), &Parser::letter);
  try {
    return parser != parsers.end() && parser->run(input.subspan(1));
  } catch (const InputError&) {
    return false;
  }
}

Seeds Target::seeds() const {
  log::set_level(log::Level::kOff);
  Seeds all;
  for (const Parser& parser : parsers) {
    for (const Bytes& seed : parser.seeds()) {
      append(all.emplace_back(1, static_cast<std::uint8_t>(parser.letter)), seed);
    }
  }
  return all;
}

void require(bool kept, const char* promise) {
  if (!kept) throw std::logic_error(std::string("broken promise: ") + promise);
}

const TemporaryDirectory& scratch_folder() {
  static const TemporaryDirectory kFolder;
  return kFolder;
}

}  // namespace switchback::fuzz
