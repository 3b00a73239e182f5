// All that the client says, in one language. The texts are in common/assets/translations.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "client/desktop/text/language.h"

namespace switchback::desktop {

class Catalog {
 public:
  // A key is a file's name, any tables and the entry's name, joined by dots: "chat.say".
  using Texts = std::map<std::string, std::string, std::less<>>;

  explicit Catalog(Language language = Language::kEnglish);

  // The text with its {0}, {1:.1f} and so on filled in. A key that is missing stands for itself.
  template <class... Values>
  std::string operator()(std::string_view key, const Values&... values) const {
    return fill(key, fmt::make_format_args(values...));
  }
  bool has(std::string_view key) const { return texts_.contains(key); }

  Language language() const { return language_; }
  const Texts& texts() const { return texts_; }

 private:
  std::string fill(std::string_view key, fmt::format_args values) const;

  Language language_;
  Texts texts_;
  Texts english_;
};

// The titles of shipped things, by short name or by the name in the file. Any other stays as it is.
std::string vehicle_title(const Catalog& catalog, const std::string& name);
std::string level_title(const Catalog& catalog, const std::string& name);
// A line on what a shipped vehicle is like, or else empty.
std::string vehicle_description(const Catalog& catalog, const std::string& name);

// With a capital and a period, unless it ends in a script that has neither.
std::string as_sentence(std::string text);

}  // namespace switchback::desktop
