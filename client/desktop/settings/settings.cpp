#include "client/desktop/settings/settings.h"

#include <fmt/core.h>

#include "common/content/text/text_file.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/content/toml/toml_node.h"

namespace switchback::desktop {
namespace {

// Writes a field list, whose tables must follow its plain values.
struct TableWriter {
  template <class... Ts>
  void operator()(const Field<Ts>&... fields) {
    (write(fields.name, fields.value), ...);
  }

  void write(const char* key, const std::string& value) {
    text += fmt::format("{} = {}\n", key, toml_string(value));
  }

  template <class T>
  void write(const char* key, T value) {
    if constexpr (std::is_enum_v<T>) {
      write(key, std::string(enum_names(value)[static_cast<std::size_t>(value)]));
    } else if constexpr (std::is_arithmetic_v<T>) {
      text += fmt::format("{} = {}\n", key, value);
    } else if constexpr (TableStruct<T>) {
      text += fmt::format("\n[{}]\n", key);
      value.serialize(*this);
    } else {
      for (auto& table : value) {
        text += fmt::format("\n[[{}]]\n", key);
        table.serialize(*this);
      }
    }
  }

  std::string text;
};

}  // namespace

void Settings::remember(const std::string& address) {
  std::erase_if(recent, [&](const RecentServer& server) {
    return lower_case(server.address) == lower_case(address);
  });
  recent.insert(recent.begin(), {address});
  if (recent.size() > kMaxRecentServers) recent.pop_back();
}

Settings parse_settings(std::string_view bytes, const std::string& file) {
  TomlFile toml(bytes, file, list_keys<Settings>());
  Settings settings;
  TableReader::read(toml, toml.root(), settings);
  toml.throw_if_invalid();
  return settings;
}

std::string to_toml(const Settings& settings) {
  TableWriter writer{
      "# Switchback's menu rewrites this file, and keeps no comments.\nformat = 1\n"};
  Settings(settings).serialize(writer);
  return writer.text;
}

}  // namespace switchback::desktop
