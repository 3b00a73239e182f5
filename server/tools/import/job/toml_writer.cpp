#include "server/tools/import/job/toml_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstddef>

#include "common/content/toml/toml_node.h"
#include "common/core/text.h"

namespace switchback::importer {
namespace {

std::string key_text(std::string_view key) {
  const bool is_bare = !key.empty() && std::ranges::all_of(key, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  });
  return is_bare ? std::string(key) : toml_string(printable(key));
}

std::string show(double value) {
  std::string text = fmt::format("{:.4f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string show(Vec2 value) { return fmt::format("[{}, {}]", show(value.x), show(value.y)); }

template <class T>
std::string show_list(std::span<const T> values) {
  constexpr std::size_t kLineWidth = 100;
  std::string text = "[";
  std::size_t column = kLineWidth;
  for (const T& value : values) {
    const std::string item = " " + show(value) + ",";
    if (column + item.size() > kLineWidth) {
      text += "\n ";
      column = 1;
    }
    text += item;
    column += item.size();
  }
  return text + "\n]";
}

}  // namespace

void TomlWriter::comment(std::string_view words) { text_ += "# " + printable(words) + "\n"; }

void TomlWriter::table(std::string_view name) { text_ += fmt::format("\n[{}]\n", name); }

void TomlWriter::table(std::string_view name, std::string_view user) {
  table(fmt::format("{}.{}", name, key_text(user)));
}

void TomlWriter::next_table(std::string_view name) { table(fmt::format("[{}]", name)); }

void TomlWriter::text(std::string_view key, std::string_view value) {
  assign(key, toml_string(printable(value)));
}

void TomlWriter::flag(std::string_view key, bool value) { assign(key, value ? "true" : "false"); }

void TomlWriter::number(std::string_view key, double value) { assign(key, show(value)); }

void TomlWriter::point(std::string_view key, Vec2 value) { assign(key, show(value)); }

void TomlWriter::point(std::string_view key, const Vec3& value) {
  assign(key, fmt::format("[{}, {}, {}]", show(value.x), show(value.y), show(value.z)));
}

void TomlWriter::exact_point(std::string_view key, Vec2 value) {
  assign(key, fmt::format("[{:.12g}, {:.12g}]", value.x, value.y));
}

void TomlWriter::numbers(std::string_view key, std::span<const double> values) {
  assign(key, show_list(values));
}

void TomlWriter::points(std::string_view key, std::span<const Vec2> values) {
  assign(key, show_list(values));
}

void TomlWriter::spawns(std::span<const SpawnPoint> points) {
  for (const SpawnPoint& spawn : points) {
    next_table("spawn");
    point("at_m", spawn.at);
    number("heading_deg", spawn.heading_deg);
  }
}

void TomlWriter::assign(std::string_view key, std::string_view value) {
  text_ += fmt::format("{} = {}\n", key_text(key), value);
}

}  // namespace switchback::importer
