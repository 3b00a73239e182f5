#include "client/desktop/text/catalog.h"

#include <algorithm>
#include <vector>

#include "common/assets/assets.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/toml_node.h"

namespace switchback::desktop {
namespace {

Catalog::Texts load_texts(Language language) {
  const std::string folder = fmt::format("translations/{}/", tag_of(language));
  Catalog::Texts texts;
  for (const Asset& asset : embedded_assets()) {
    if (!asset.path.starts_with(folder)) continue;
    const std::string_view file = asset.path.substr(folder.size());
    const TomlNode root = parse_toml(asset.bytes, std::string(asset.path));
    std::vector<std::pair<std::string, TomlNode>> open{
        {std::string(file.substr(0, file.find('.'))), root}};
    while (!open.empty()) {
      const auto [key, node] = std::move(open.back());
      open.pop_back();
      if (node.type == TomlNode::Type::kText) texts[key] = node.text;
      for (const TomlNode& child : node.children()) {
        open.emplace_back(fmt::format("{}.{}", key, child.key), child);
      }
    }
  }
  return texts;
}

std::string text_for(const Catalog& catalog, const std::string& table, const std::string& name,
                     const std::string& fallback) {
  std::string key = table + lower_case(name);
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return catalog.has(key) ? catalog(key) : fallback;
}

}  // namespace

Catalog::Catalog(Language language)
    : language_(language), texts_(load_texts(language)), english_(load_texts(Language::kEnglish)) {}

std::string Catalog::fill(std::string_view key, fmt::format_args values) const {
  for (const Texts* texts : {&texts_, &english_}) {
    if (const auto found = texts->find(key); found != texts->end())
      return fmt::vformat(found->second, values);
  }
  return std::string(key);
}

std::string vehicle_title(const Catalog& catalog, const std::string& name) {
  return text_for(catalog, "menu.vehicle.", name, name);
}

std::string level_title(const Catalog& catalog, const std::string& name) {
  return text_for(catalog, "menu.level.", name, name);
}

std::string vehicle_description(const Catalog& catalog, const std::string& name) {
  return text_for(catalog, "menu.description.", name, "");
}

std::string as_sentence(std::string text) {
  if (text.empty()) return text;
  if (text.front() >= 'a' && text.front() <= 'z') text.front() += 'A' - 'a';
  const bool ends_in_ascii = static_cast<unsigned char>(text.back()) < 0x80;
  return ends_in_ascii && !text.ends_with('.') ? text + '.' : text;
}

}  // namespace switchback::desktop
