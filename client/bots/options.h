// The bots' command line, and what it gives each bot.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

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
  std::vector<RoamBehavior> behaviors{RoamBehavior::kCruise};
  double vanish_percent = 0;  // of departures under `churn`
  bool rejoin = false;
  int threads = 1;
  bool light = false;
  ReplicaSettings replica;
  std::vector<LinkSpec> links;
  std::string password;
  std::optional<PublicKey> server_key;  // without it, any will do
  std::optional<std::string> report;
  std::optional<std::string> trace;
  std::optional<std::string> progress;
};

// Nothing if it has answered --help or --version. Throws InputError.
std::optional<BotOptions> parse_bot_options(int argc, const char* const* argv);

struct BotProfile {
  std::string name;
  std::string vehicle;
  RoamBehavior behavior = RoamBehavior::kCruise;
  std::optional<LinkSpec> link;
};

// Of the bot at `index`, from 0. With enough bots, each behavior meets every vehicle and link.
BotProfile profile_of(std::size_t index, std::span<const std::string> vehicles,
                      const BotOptions& options);

}  // namespace switchback
