#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <string>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/net/link_spec.h"

namespace switchback {
namespace {

struct LinkKey {
  std::string_view name;
  double LinkSpec::* member;
  double max;
  std::string_view unit;
};

constexpr std::array<LinkKey, 10> kLinkKeys{{
    {"rtt", &LinkSpec::rtt_ms, 10'000, "ms"},
    {"jitter", &LinkSpec::jitter_ms, 5000, "ms"},
    {"loss", &LinkSpec::loss_percent, 100, "percent"},
    {"burst", &LinkSpec::burst, 1000, "datagrams"},
    {"reorder", &LinkSpec::reorder_percent, 100, "percent"},
    {"duplicate", &LinkSpec::duplicate_percent, 100, "percent"},
    {"rate", &LinkSpec::rate_kbits, 1e7, "kbit/s"},
    {"outage", &LinkSpec::outage_s, 86'400, "seconds"},
    {"outage-at", &LinkSpec::outage_at_s, 86'400, "seconds"},
    {"outage-every", &LinkSpec::outage_every_s, 86'400, "seconds"},
}};

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

void set_number(LinkSpec& spec, std::string_view name, std::string_view text) {
  const auto* key = std::ranges::find(kLinkKeys, name, &LinkKey::name);
  if (key == kLinkKeys.end()) {
    std::string names;
    for (const LinkKey& known : kLinkKeys) names += fmt::format("{}, ", known.name);
    throw InputError(fmt::format("unknown key \"{}\"; a link has {}trace", printable(name), names));
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  const bool in_range = value >= 0 && value <= key->max;
  if (error != std::errc{} || end != text.end() || !in_range) {
    throw InputError(fmt::format("{} must be a number from 0 to {:.0f} ({}), not \"{}\"", name,
                                 key->max, key->unit, printable(text)));
  }
  spec.*key->member = value;
}

}  // namespace

LinkSpec parse_link_spec(std::string_view text) {
  LinkSpec spec;
  std::set<std::string_view> seen;
  while (!text.empty()) {
    const std::string_view pair = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), pair.size() + 1));
    const std::size_t equals = pair.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(
          fmt::format("\"{}\" is not KEY=VALUE, as in rtt=150,jitter=20,loss=5", printable(pair)));
    }
    const std::string_view name = trimmed(pair.substr(0, equals));
    const std::string_view value = trimmed(pair.substr(equals + 1));
    if (!seen.insert(name).second) throw InputError(fmt::format("{} is given twice", name));
    if (name == "trace") {
      spec.trace = std::make_shared<LinkTrace>(load_link_trace(std::string(value)));
    } else {
      set_number(spec, name, value);
    }
  }
  if (spec.outage_every_s > 0 && spec.outage_every_s <= spec.outage_s) {
    throw InputError("outage-every must be longer than outage");
  }
  return spec;
}

}  // namespace switchback
