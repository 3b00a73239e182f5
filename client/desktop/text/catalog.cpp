#include "client/desktop/text/catalog.h"

#include <optional>
#include <vector>

#include "common/assets/assets.h"
#include "common/content/toml/toml_node.h"

namespace switchback::desktop {
namespace {

constexpr std::string_view kRemote = "remote.";
constexpr int kDeepestRemark = 3;

Catalog::Texts load_texts(Language language) {
  const std::string folder =
      fmt::format("translations/{}/", enum_names(language)[static_cast<std::size_t>(language)]);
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

// What stands in `text` for each {n} of `pattern`, in order. Nothing if the rest differs.
std::optional<std::vector<std::string_view>> match(std::string_view pattern,
                                                   std::string_view text) {
  std::vector<std::string_view> values;
  for (bool first = true;; first = false) {
    const std::size_t open = pattern.find('{');
    const bool last = open == std::string_view::npos;
    const std::string_view literal = pattern.substr(0, open);
    const std::size_t at = last && !first ? text.rfind(literal) : text.find(literal);
    if (at == std::string_view::npos || (first && at != 0)) return std::nullopt;
    if (!first) values.push_back(text.substr(0, at));
    text.remove_prefix(at + literal.size());
    if (last) return text.empty() ? std::optional(values) : std::nullopt;
    pattern.remove_prefix(pattern.find('}', open) + 1);
  }
}

struct Remark {
  std::string_view key;
  std::vector<std::string_view> values;
};

std::optional<Remark> recognize(const Catalog::Texts& english, std::string_view text) {
  for (auto each = english.lower_bound(kRemote);
       each != english.end() && each->first.starts_with(kRemote); ++each) {
    if (auto values = match(each->second, text)) return Remark{each->first, std::move(*values)};
  }
  return std::nullopt;
}

}  // namespace

Catalog::Catalog(Language language)
    : language_(language), texts_(load_texts(language)), english_(load_texts(Language::kEnglish)) {}

std::string Catalog::relay(std::string_view english) const {
  return relay(english, kDeepestRemark);
}

// A reason may end in another.
std::string Catalog::relay(std::string_view english, int depth) const {
  const std::optional<Remark> remark = depth > 0 ? recognize(english_, english) : std::nullopt;
  if (!remark) return std::string(english);
  std::array<std::string, 4> values;
  for (std::size_t i = 0; i < std::min(values.size(), remark->values.size()); ++i) {
    values[i] = relay(remark->values[i], depth - 1);
  }
  return (*this)(remark->key, values[0], values[1], values[2], values[3]);
}

std::string Catalog::fill(std::string_view key, fmt::format_args values) const {
  for (const Texts* texts : {&texts_, &english_}) {
    if (const auto found = texts->find(key); found != texts->end())
      return fmt::vformat(found->second, values);
  }
  return std::string(key);
}

std::string as_sentence(std::string text) {
  if (text.empty()) return text;
  if (text.front() >= 'a' && text.front() <= 'z') text.front() += 'A' - 'a';
  const bool ends_in_ascii = static_cast<unsigned char>(text.back()) < 0x80;
  return ends_in_ascii && !text.ends_with('.') ? text + '.' : text;
}

}  // namespace switchback::desktop
