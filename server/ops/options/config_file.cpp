#include <algorithm>
#include <filesystem>

#include "common/content/text/file_report.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/recognition.h"
#include "common/content/toml/toml_node.h"
#include "common/core/error.h"
#include "common/core/log.h"
#include "server/ops/options/sources.h"

namespace switchback {
namespace {

constexpr int kConfigFormat = 1;

using Type = TomlNode::Type;

std::vector<std::string> keys_of(const SettingTable& table) {
  std::vector<std::string> keys{"format"};
  for (const Setting& setting : table.settings) keys.push_back(setting.key());
  return keys;
}

// A settings file needs no key, so it is known by most of its keys being settings. Many kinds of
// file have a `format` and a `name`.
bool is_settings_file(const SettingTable& table, std::string_view bytes, const std::string& path) {
  const std::vector<std::string> keys = keys_of(table);
  int lead = 0;
  for_each_keyed_line(bytes, path, [&](std::string_view key, std::string_view line) {
    if (key == "format" || key == "name" || line.find('=') == std::string_view::npos) return;
    lead += std::ranges::count(keys, key) > 0 ? 1 : -1;
  });
  return lead > 0;
}

// Any other line may hold a secret that does not belong in the file.
bool sets_public_setting(const SettingTable& table, std::string_view line) {
  const auto setting = std::ranges::find(table.settings, leading_key(line), &Setting::key);
  return setting != table.settings.end() && !setting->is_secret;
}

void check_format(const TomlNode& root, const std::string& path) {
  const std::optional<TomlNode> format = root.find("format");
  if (!format || (format->type == Type::kNumber && format->number == kConfigFormat)) {
    return;
  }
  const bool newer = format->type == Type::kNumber && format->number >= kConfigFormat + 1;
  throw InputError(fmt::format("{}:{}: format: must be {}{}", path, format->line, kConfigFormat,
                               newer ? "; this file needs a newer Switchback" : ""));
}

std::string word_of(const TomlNode& node, Setting::Type wanted) {
  if (node.type == Type::kText) return std::string(node.text);
  if (wanted == Setting::Type::kBoolean) {
    if (node.type != Type::kBoolean) throw InputError("must be true or false");
    return node.boolean ? "true" : "false";
  }
  if (wanted != Setting::Type::kNumber) throw InputError("must be text in quotes");
  if (node.type != Type::kNumber) throw InputError("must be a number");
  return node.integer ? std::to_string(*node.integer) : fmt::format("{}", node.number);
}

Setting::Words words_of(const TomlNode& node, const Setting& setting, const std::string& path) {
  Setting::Words words;
  if (setting.type == Setting::Type::kList && node.type == Type::kList) {
    for (const TomlNode& item : node.children()) words.push_back(word_of(item, setting.type));
  } else {
    words.push_back(word_of(node, setting.type));
  }
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  for (std::string& word : words) {
    if (!word.empty() && setting.is_path && setting.is_path(word, folder)) word = folder / word;
  }
  return words;
}

std::string advice_on_stray(const SettingTable& table, const TomlNode& node) {
  if (node.type == Type::kTable) return "the file has no tables, so put its keys at the top";
  const std::vector<std::string> keys = keys_of(table);
  const std::vector<std::string_view> names(keys.begin(), keys.end());
  const auto meant = closest_name(node.key, names);
  return meant ? fmt::format("did you mean {}?", in_quotes(*meant))
               : "--print-config lists the keys";
}

std::string line_of(const Setting& setting) {
  if (setting.is_secret) {
    return setting.given() ? fmt::format("# {} is set, and not shown\n", setting.variable()) : "";
  }
  Setting::Words words = setting.show();
  if (words.empty()) return fmt::format("# {} is not set\n", setting.key());
  for (std::string& word : words) {
    if (setting.is_path && setting.is_path(word, "")) word = std::filesystem::absolute(word);
    if (printable(word) != word) {
      throw InputError(setting.origin() + ": is not plain UTF-8, so it cannot be printed as TOML");
    }
  }
  return fmt::format("{}{} = {}{}\n", setting.acts_when_given && !setting.given() ? "# " : "",
                     setting.key(), setting.toml_value(words),
                     setting.given() ? "  # from " + printable(setting.place) : "");
}

}  // namespace

void read_config_file(SettingTable& table, const std::string& path) {
  const std::string bytes = read_file(path, kMebibyte);
  const bool is_ours = is_settings_file(table, bytes, path);
  const TomlNode root = parse_toml(bytes, path, [&](std::string_view line) {
    return is_ours && sets_public_setting(table, line);
  });
  check_format(root, path);
  FileReport report(path);
  for (const TomlNode& node : root.children()) {
    if (report.full()) break;
    if (node.key == "format") continue;
    const auto setting = std::ranges::find(table.settings, node.key, &Setting::key);
    if (setting == table.settings.end()) {
      report.add(node.line, is_ours ? node.key : "",
                 "unknown key; " + advice_on_stray(table, node));
    } else if (setting->is_secret) {
      report.add(node.line, node.key,
                 fmt::format("a secret does not go in this file; give {}_file or set {}", node.key,
                             setting->variable()));
    } else {
      std::optional<Setting::Words> words;
      try {
        words = words_of(node, *setting, path);
        setting->set(*words, Source::kFile, fmt::format("{}:{}", path, node.line));
      } catch (const InputError& error) {
        // A setting quotes the words that it refuses.
        report.add(node.line, node.key,
                   is_ours || !words ? error.what() : "is not valid; --help says what it takes");
      }
    }
  }
  report.throw_if_any();
}

std::string config_file_text(const SettingTable& table) {
  std::string text = fmt::format("format = {}\n", kConfigFormat);
  for (const Setting& setting : table.settings) text += line_of(setting);
  return text;
}

}  // namespace switchback
