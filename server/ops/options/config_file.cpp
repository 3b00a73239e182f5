#include "server/ops/options/config_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "common/content/text/file_report.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/key_scanner.h"
#include "common/content/toml/toml_node.h"
#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"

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
  int margin = 0;
  for_each_keyed_line(bytes, path, [&](std::string_view key, std::string_view line) {
    if (key == "format" || key == "name" || line.find('=') == std::string_view::npos) return;
    margin += std::ranges::count(keys, key) > 0 ? 1 : -1;
  });
  return margin > 0;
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

// A bare word that is no file is a misspelled name, for which the loader has a suggestion.
bool is_path(const Setting& setting, const std::string& word, const std::filesystem::path& folder) {
  if (setting.shipped_names.empty()) return setting.takes_path;
  std::error_code error;
  return std::ranges::count(setting.shipped_names, word) == 0 &&
         (word.find_first_of("/.") != std::string::npos ||
          std::filesystem::exists(folder / word, error));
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
    if (!word.empty() && is_path(setting, word, folder)) word = (folder / word).string();
  }
  return words;
}

std::string unknown_key_advice(const SettingTable& table, const TomlNode& node) {
  if (node.type == Type::kTable) return "the file has no tables, so put its keys at the top";
  const std::vector<std::string> keys = keys_of(table);
  const std::vector<std::string_view> names(keys.begin(), keys.end());
  const auto meant = closest_name(node.key, names);
  return meant ? fmt::format("did you mean {}?", in_quotes(*meant))
               : "--print-config lists the keys";
}

std::string toml_value(const Setting& setting, Setting::Words words) {
  const auto is_number = [](const std::string& word) {
    double number = 0;
    const char* const end = word.data() + word.size();
    // TOML's integers end at 2^63.
    return std::from_chars(word.data(), end, number).ptr == end && number < 0x1p63;
  };
  if (setting.type == Setting::Type::kBoolean ||
      (setting.type == Setting::Type::kNumber && is_number(words.front()))) {
    return words.front();
  }
  for (std::string& word : words) word = toml_string(word);
  return setting.type == Setting::Type::kList ? fmt::format("[{}]", fmt::join(words, ", "))
                                              : words.front();
}

std::string config_line(const Setting& setting) {
  if (setting.is_secret) {
    return setting.is_set() ? fmt::format("# {} is set, and not shown\n", setting.variable()) : "";
  }
  Setting::Words words = setting.show();
  if (words.empty()) return fmt::format("# {} is not set\n", setting.key());
  for (std::string& word : words) {
    if (is_path(setting, word, "")) word = absolute_path(word);
    if (printable(word) != word) {
      throw InputError(setting.origin() + ": is not plain UTF-8, so it cannot be printed as TOML");
    }
  }
  return fmt::format("{}{} = {}{}\n", setting.acts_when_set && !setting.is_set() ? "# " : "",
                     setting.key(), toml_value(setting, words),
                     setting.is_set() ? "  # from " + printable(setting.location) : "");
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
                 "unknown key; " + unknown_key_advice(table, node));
    } else if (setting->is_secret) {
      report.add(node.line, node.key,
                 fmt::format("a secret does not go in this file; give {}_file or set {}", node.key,
                             setting->variable()));
    } else {
      std::optional<Setting::Words> words;
      try {
        words = words_of(node, *setting, path);
        setting->set(*words, SettingSource::kFile, fmt::format("{}:{}", path, node.line));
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
  for (const Setting& setting : table.settings) text += config_line(setting);
  return text;
}

std::vector<std::string> summarize_settings(const SettingTable& table) {
  std::vector<std::string> lines;
  std::string defaults;
  for (const Setting& setting : table.settings) {
    const Setting::Words words = setting.show();
    if (words.empty()) continue;
    const std::string pair =
        setting.key() + " = " + (setting.is_secret ? "(hidden)" : toml_value(setting, words));
    if (setting.is_set()) {
      lines.push_back(fmt::format("setting {}, from {}", pair, setting.location));
    } else {
      defaults += (defaults.empty() ? "" : ", ") + pair;
    }
  }
  if (!defaults.empty()) lines.push_back("settings by default: " + defaults);
  return lines;
}

}  // namespace switchback
