#include "client/bots/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "client/replica/content_cache.h"
#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/net/encryption/identity.h"
#include "common/program/command_line.h"

namespace switchback {
namespace {

constexpr int kMaxBots = 4000;
constexpr int kMaxBotThreads = 256;

template <class Enum>
CommandLine::Choices<Enum> choices_of() {
  CommandLine::Choices<Enum> choices;
  for (const std::string_view name : enum_names(Enum{})) {
    choices.emplace_back(name, static_cast<Enum>(choices.size()));
  }
  return choices;
}

CommandLine::Choices<std::vector<RoamBehavior>> behavior_choices() {
  CommandLine::Choices<std::vector<RoamBehavior>> choices;
  std::vector<RoamBehavior> all;
  for (const auto& [name, behavior] : choices_of<RoamBehavior>()) {
    choices.emplace_back(name, std::vector{behavior});
    all.push_back(behavior);
  }
  choices.emplace_back("mixed", all);
  return choices;
}

std::vector<LinkSpec> parse_links(const std::vector<std::string>& specs) {
  std::vector<LinkSpec> links;
  try {
    for (const std::string& spec : specs) links.push_back(parse_link_spec(spec));
  } catch (const InputError& error) {
    throw InputError(std::string("--link: ") + error.what());
  }
  return links;
}

void add_connection_options(CommandLine& line, BotOptions& options) {
  const auto read_server = [&](const std::string& text) {
    options.server = resolve_address(text);
    if (options.server.port == 0) throw InputError("a server's port is never 0");
  };
  const auto read_password = [&](const std::string& path) {
    options.password = load_password(path);
  };
  const auto read_key = [&](const std::string& text) {
    options.server_key = parse_key(text);
    if (!options.server_key) throw InputError("expected the 64 hexadecimal digits of a key");
  };
  line.custom("--connect", read_server, "The server to join").value_name("HOST:PORT").required();
  if (const char* password = std::getenv("SWITCHBACK_PASSWORD")) options.password = password;
  line.custom("--password-file", read_password,
              "A file whose first line is the server's password, in place of SWITCHBACK_PASSWORD")
      .value_name("FILE");
  line.custom("--server-key", read_key, "Refuse a server with any other key").value_name("HEX");
}

// Takes `count` things in turn, and skips one whenever its pairs with another cycle would repeat.
std::size_t round_robin(std::size_t index, std::size_t count, std::size_t other_count) {
  const std::size_t period = std::lcm(count, other_count);
  SB_ASSERT(period > 0);
  return (index + index / period) % count;
}

}  // namespace

std::optional<BotOptions> parse_bot_options(int argc, const char* const* argv) {
  BotOptions options;
  options.replica.cache = std::make_shared<ContentCache>();
  CorrectionSettings& correction = options.replica.correction;

  CommandLine line("switchback-bots", "Drives vehicles on a server, as any client does.");
  add_connection_options(line, options);
  std::vector<std::string> links;
  line.text("--link", links,
            "Emulate a network, such as rtt=150,jitter=20,loss=5. Bots take several in turn")
      .value_name("SPEC");
  line.flag("--rejoin", options.rejoin, "A bot that is dropped keeps trying to come back");
  line.number("--count", options.count, 1, kMaxBots, "How many bots to run");
  line.number("--threads", options.threads, 1, kMaxBotThreads, "How many threads share the bots");
  line.number("--seconds", options.seconds, 0, 1e9,
              "Stop after this many seconds, but not before every bot has joined");
  line.text("--vehicle", options.replica.vehicle,
            "A vehicle that the server offers, or \"mixed\" for all those with a seat, in turn")
      .value_name("NAME");
  line.number("--seed", options.seed, 0, std::numeric_limits<std::uint64_t>::max(),
              "Seeds the driving and the emulated link");
  line.choice("--behavior", options.behaviors, behavior_choices(), "How the bots drive");
  line.number(
      "--vanish", options.vanish_percent, 0, 100,
      "The percentage of churning bots' departures in which the link is cut with no goodbye");
  line.flag("--light", options.light, "Predict nothing and drive in circles, to load a server");
  const auto mode = line.choice("--correction", correction.mode, choices_of<CorrectionMode>(),
                                "How a snapshot is brought to the present");
  line.flag("--draw-corrections", correction.draw_only, "Count corrections, and apply none");
  line.text("--report", options.report, "Write a summary of the run at its end")
      .value_name("FILE.json");
  line.text("--trace", options.trace, "Write where each bot showed each vehicle at every tick")
      .value_name("FILE.csv");
  line.text("--progress", options.progress, "Write a line of figures each second")
      .value_name("FILE.jsonl");
  if (!line.parse(argc, argv)) return std::nullopt;
  options.links = parse_links(links);
  if (options.light && options.behaviors != std::vector{RoamBehavior::kCruise}) {
    throw InputError("--behavior: --light bots only cruise");
  }
  if (options.light && (options.rejoin || options.progress || options.threads > 1)) {
    throw InputError("--light bots take no --rejoin, --progress or --threads");
  }
  if (options.vanish_percent > 0 &&
      std::ranges::count(options.behaviors, RoamBehavior::kChurn) == 0) {
    throw InputError("--vanish: only bots that churn leave, so give --behavior churn or mixed");
  }
  if (options.light && (mode.given() || correction.draw_only || options.trace)) {
    throw InputError(
        "--light bots predict nothing, so they take no --correction, --draw-corrections or "
        "--trace");
  }
  return options;
}

BotProfile profile_of(std::size_t index, std::span<const std::string> vehicles,
                      const BotOptions& options) {
  SB_ASSERT(!vehicles.empty());
  const std::size_t behaviors = options.behaviors.size();
  BotProfile profile{.name = fmt::format("Bot {}", index + 1),
                     .vehicle = vehicles[index % vehicles.size()],
                     .behavior = options.behaviors[round_robin(index, behaviors, vehicles.size())]};
  if (!options.links.empty())
    profile.link = options.links[round_robin(index, options.links.size(), behaviors)];
  // A bot vanishes by cutting its link, so it needs one.
  if (!profile.link && profile.behavior == RoamBehavior::kChurn && options.vanish_percent > 0) {
    profile.link.emplace();
  }
  return profile;
}

}  // namespace switchback
