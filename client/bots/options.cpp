#include "client/bots/options.h"

#include <limits>

#include "client/replica/content_cache.h"
#include "common/core/command_line.h"
#include "common/core/error.h"
#include "common/net/identity.h"

namespace switchback {
namespace {

constexpr int kMostBots = 4000;

template <class Enum>
CommandLine::Choices<Enum> choices_of() {
  CommandLine::Choices<Enum> choices;
  for (const std::string_view name : enum_names(Enum{})) {
    choices.emplace_back(name, static_cast<Enum>(choices.size()));
  }
  return choices;
}

void add_connection_options(CommandLine& line, BotOptions& options) {
  const auto read_server = [&](const std::string& text) {
    options.server = resolve_address(text);
    if (options.server.port == 0) throw InputError("a server's port is never 0");
  };
  const auto read_link = [&](const std::string& text) { options.link = parse_link_spec(text); };
  const auto read_password = [&](const std::string& path) {
    options.password = load_password(path);
  };
  const auto read_key = [&](const std::string& text) {
    options.server_key = parse_key(text);
    if (!options.server_key) throw InputError("expected the 64 hexadecimal digits of a key");
  };
  line.custom("--connect", read_server, "The server").value_name("HOST:PORT").required();
  line.custom("--link", read_link, "Emulate a network, such as rtt=150,jitter=20,loss=5")
      .value_name("SPEC");
  line.custom("--password-file", read_password, "Its first line is the server's password")
      .value_name("FILE");
  line.custom("--server-key", read_key, "Refuse a server with any other key").value_name("HEX");
}

}  // namespace

std::optional<BotOptions> parse_bot_options(int argc, const char* const* argv) {
  BotOptions options;
  options.replica.cache = std::make_shared<ContentCache>();
  CorrectionSettings& correction = options.replica.correction;

  CommandLine line("switchback-bots", "Drives vehicles on a server, as any client does.");
  add_connection_options(line, options);
  line.number("--count", options.count, 1, kMostBots, "How many bots");
  line.number("--seconds", options.seconds, 0, 1e9, "Stop after this long, once all have joined");
  line.text("--vehicle", options.replica.vehicle,
            "One that the server offers, or \"mixed\" for each that has a seat in turn")
      .value_name("NAME");
  line.number("--seed", options.seed, 0, std::numeric_limits<std::uint64_t>::max(),
              "Seeds the driving and the emulated link");
  line.choice("--behavior", options.behavior, choices_of<Behavior>(), "How they drive");
  line.flag("--light", options.light, "Predict nothing and drive in circles, to load a server");
  const auto mode = line.choice("--correction", correction.mode, choices_of<CorrectionMode>(),
                                "How a snapshot is brought to the present");
  line.flag("--draw-corrections", correction.draw_only, "Count corrections, and apply none");
  line.text("--report", options.report, "Write a summary at the end").value_name("FILE.json");
  line.text("--trace", options.trace, "Write where each bot showed each vehicle at every tick")
      .value_name("FILE.csv");
  if (!line.parse(argc, argv)) return std::nullopt;
  if (options.light && options.behavior != Behavior::kCruise) {
    throw InputError("--behavior: --light bots only cruise");
  }
  if (options.light && (mode.given() || correction.draw_only || options.trace)) {
    throw InputError(
        "--light bots predict nothing, so they take no --correction, --draw-corrections or "
        "--trace");
  }
  return options;
}

}  // namespace switchback
