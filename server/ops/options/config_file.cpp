#include <algorithm>
#include <filesystem>

#include "common/content/text/file_report.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/toml_node.h"
#include "common/core/error.h"
#include "common/core/log.h"
#include "server/ops/options/sources.h"

namespace switchback {
namespace {

constexpr int kConfigFormat = 1;

using Type = TomlNode::Type;

// The parser's messages quote the line, which may hold a secret that does not belong there.
TomlNode parse_discreetly(const std::string& bytes, const std::string& path) {
  try {
    return parse_toml(bytes, path);
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    const std::size_t quote = message.find(": \"", printable(path).size());
    if (quote == std::string_view::npos) throw;
    const std::string line = lower_case(message.substr(quote, message.find('=', quote) - quote));
    const auto has = [&](const char* part) { return line.find(part) != std::string::npos; };
    if (!has("password") && !has("token") && !has("is not valid toml")) throw;
    throw InputError(
        fmt::format("{}: is not valid TOML; expected key = value, with text in straight quotes",
                    message.substr(0, quote)));
  }
}

void check_format(const TomlNode& root, const std::string& path) {
  const TomlNode* format = root.find("format");
  if (format == nullptr || (format->type == Type::kNumber && format->number == kConfigFormat)) {
    return;
  }
  const bool newer = format->type == Type::kNumber && format->number >= kConfigFormat + 1;
  throw InputError(fmt::format("{}:{}: format: must be {}{}", path, format->line, kConfigFormat,
                               newer ? "; this file needs a newer Switchback" : ""));
}

std::string word_of(const TomlNode& node, Setting::Type wanted) {
  if (node.type == Type::kText) return node.text;
  if (wanted == Setting::Type::kBoolean) {
    if (node.type != Type::kBoolean) throw InputError("must be true or false");
    return node.boolean ? "true" : "false";
  }
  if (wanted != Setting::Type::kNumber) throw InputError("must be text in quotes");
  if (node.type != Type::kNumber) throw InputError("must be a number");
  return node.text.empty() ? fmt::format("{}", node.number) : node.text;
}

Setting::Words words_of(const TomlNode& node, const Setting& setting, const std::string& path) {
  Setting::Words words;
  if (setting.type == Setting::Type::kList && node.type == Type::kList) {
    for (const TomlNode& item : node.children) words.push_back(word_of(item, setting.type));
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
  std::vector<std::string> keys{"format"};
  for (const Setting& setting : table.settings) keys.push_back(setting.key());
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
  const TomlNode root = parse_discreetly(read_file(path, kMebibyte), path);
  check_format(root, path);
  FileReport report(path);
  for (const TomlNode& node : root.children) {
    if (report.full()) break;
    if (node.key == "format") continue;
    const auto setting = std::ranges::find(table.settings, node.key, &Setting::key);
    if (setting == table.settings.end()) {
      report.add(node.line, node.key, "unknown key; " + advice_on_stray(table, node));
    } else if (setting->is_secret) {
      report.add(node.line, node.key,
                 fmt::format("a secret does not go in this file; give {}_file or set {}", node.key,
                             setting->variable()));
    } else {
      try {
        setting->set(words_of(node, *setting, path), Source::kFile,
                     fmt::format("{}:{}", path, node.line));
      } catch (const InputError& error) {
        report.add(node.line, node.key, error.what());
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
