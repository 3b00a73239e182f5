// The bots' command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/replica/settings.h"
#include "common/ai/driver.h"
#include "common/net/link_spec.h"
#include "common/net/transport.h"

namespace switchback {

struct BotOptions {
  Address server;
  int count = 1;
  std::optional<double> seconds;
  std::uint64_t seed = 1;
  Behavior behavior = Behavior::kCruise;
  bool light = false;
  ReplicaSettings replica;
  std::optional<LinkSpec> link;
  std::string password;
  std::optional<PublicKey> server_key;  // without it, any will do
  std::optional<std::string> report;
  std::optional<std::string> trace;
};

// Nothing if it has answered --help or --version. Throws InputError.
std::optional<BotOptions> parse_bot_options(int argc, const char* const* argv);

}  // namespace switchback
