#include "client/desktop/text/server_text.h"

#include "proto/messages/messages.h"

namespace switchback::desktop {

const Value& mode_catalog(const GameValues& values, Language language) {
  return values.get(kOfCatalogs, tag_of(language));
}

std::string mode_text(const GameValues& values, Language language, const hud::Text& text,
                      const PlaceholderResolver& resolve) {
  std::string_view rest = text.key.empty() ? std::string_view("{0}") : text.key;
  for (const Language each : {Language::kEnglish, language}) {
    if (const auto* found = mode_catalog(values, each)[text.key].get_if<std::string>())
      rest = *found;
  }
  std::string filled;
  while (filled.size() < kMaxModeText) {
    const std::size_t open = rest.find('{');
    const std::size_t close = rest.find('}', open);
    filled += rest.substr(0, close == std::string_view::npos ? close : open);
    if (close == std::string_view::npos) break;
    const std::string_view name = rest.substr(open + 1, close - open - 1);
    if (name.size() != 1) {
      filled += resolve(name);
    } else if (const auto index = static_cast<std::size_t>(name[0] - '0');
               index < text.arguments.size()) {
      filled += text.arguments[index];
    }
    rest.remove_prefix(close + 1);
  }
  return plain_text(filled, kMaxModeText);
}

std::string reason_text(const Catalog& catalog, const Reason& reason) {
  const auto pattern_of = [&](const std::string& key) -> std::string_view {
    return catalog.has(key) ? catalog.texts().at(key) : std::string_view();
  };
  return plain_text(reason.text(pattern_of), kMaxReasonSize);
}

}  // namespace switchback::desktop
