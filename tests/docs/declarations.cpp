// Prints what the code declares, for generate.py: file keys, bindings and error codes.
// A line is a list's name, an item's name and the item's cells, separated by tabs.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "client/desktop/input/action.h"
#include "client/desktop/input/bindings.h"
#include "client/desktop/input/bindings_file.h"
#include "client/desktop/settings/settings.h"
#include "common/content/gltf/model_params.h"
#include "common/content/level/level_file.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/field_types.h"
#include "common/core/error_code.h"
#include "common/core/field.h"
#include "common/core/position.h"
#include "common/core/vec.h"
#include "common/vehicle/vehicle_params.h"
#include "server/modes/derby/arena.h"
#include "server/modes/salvage/salvage_plan.h"
#include "server/modes/script/script_functions.h"

namespace switchback {
namespace {

template <class T>
constexpr bool kIsList = kIsInstanceOf<T, std::vector> || kIsInstanceOf<T, std::map>;

template <class Names>
std::string choices(const Names& names) {
  return fmt::format("`{}`", fmt::join(names, "`, `"));
}

template <class T>
std::string type_name() {
  if constexpr (TableStruct<T>) {
    return "table";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "boolean";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::is_integral_v<T> ? "integer" : "number";
  } else if constexpr (std::is_enum_v<T>) {
    return choices(enum_names(T{}));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "text";
  } else if constexpr (std::is_same_v<T, Position>) {
    return "position";
  } else if constexpr (std::is_same_v<T, Vec2>) {
    return "pair";
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return "triple";
  } else if constexpr (kIsInstanceOf<T, std::variant>) {
    return choices(alternative_names(T()));
  } else if constexpr (kIsInstanceOf<T, std::optional>) {
    return type_name<typename T::value_type>();
  } else if constexpr (kIsInstanceOf<T, std::map>) {
    return "named tables";
  } else if constexpr (kIsInstanceOf<T, std::vector>) {
    return "list of " + type_name<typename T::value_type>() + "s";
  } else {
    return std::tuple_size_v<T> == 2 ? "pair" : "triple";
  }
}

// As a file would write it. Empty where there is nothing to write.
template <class T>
std::string value_text(const T& value) {
  if constexpr (TableStruct<T> || kIsInstanceOf<T, std::map> || kIsInstanceOf<T, std::variant>) {
    return "";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (std::is_enum_v<T>) {
    return value_text(std::string(enum_names(T{}).at(static_cast<std::size_t>(value))));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.empty() ? "" : '"' + value + '"';
  } else if constexpr (std::is_base_of_v<Vec2, T>) {
    return value_text(std::array{value.x, value.y});
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return value_text(std::array{value.x, value.y, value.z});
  } else if constexpr (kIsInstanceOf<T, std::optional>) {
    return value ? value_text(*value) : "";
  } else {
    std::vector<std::string> items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(value_text(item));
    return items.empty() ? "" : fmt::format("[{}]", fmt::join(items, ", "));
  }
}

template <class T>
std::string range_text(const Rule& rule) {
  if constexpr (kIsInstanceOf<T, std::optional>) {
    return range_text<typename T::value_type>(rule);
  } else {
    std::vector<std::string> parts;
    if (rule.max != Rule().max) parts.push_back(fmt::format("{} to {}", rule.min, rule.max));
    if (kIsList<T>) parts.push_back(fmt::format("at most {} items", rule.max_count));
    if (std::is_same_v<T, std::string>) {
      parts.push_back(fmt::format("at most {} bytes", rule.max_count));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
  }
}

// An archive that prints each key under its path, such as axle.differential.type.
struct KeyPrinter {
  std::string_view list;
  std::string prefix;

  template <class... Ts>
  void operator()(const Field<Ts>&... fields) {
    (print(fields), ...);
  }

  template <class T>
  void print(const Field<T>& key) {
    const std::string text = value_text(key.value);
    const std::string otherwise = text.empty() ? "" : '`' + text + '`';
    fmt::print("{}\t{}{}\t{}\t{}\t{}\n", list, prefix, key.name, type_name<T>(),
               key.rule.is_required ? "required" : otherwise, range_text<T>(key.rule));
    print_inside(key.value, prefix + key.name + ".");
  }

  template <class T>
  void print_inside(T value, const std::string& path) {  // NOLINT(*-value-param)
    if constexpr (TableStruct<T>) {
      KeyPrinter inner{list, path};
      value.serialize(inner);
    } else if constexpr (kIsInstanceOf<T, std::map>) {
      print_inside(typename T::mapped_type(), path);
    } else if constexpr (kIsInstanceOf<T, std::vector> || kIsInstanceOf<T, std::optional>) {
      print_inside(typename T::value_type(), path);
    }
  }

  // An alternative's keys stand beside the key that names it.
  template <class... Alternatives>
  void print_inside(const std::variant<Alternatives...>& /*tag*/, const std::string& /*path*/) {
    (Alternatives().serialize(*this), ...);
  }
};

template <class T>
void print_keys(std::string_view list) {
  KeyPrinter printer{list, ""};
  T().serialize(printer);
}

template <class T>
void print_table(std::string_view list, const char* name) {
  T table;
  KeyPrinter{list, ""}.print(field(name, table));
}

void print_bindings() {
  const desktop::Bindings defaults = desktop::default_bindings();
  const auto names = enum_names(desktop::Action{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    fmt::print("actions\t{}", names[i]);
    for (const auto device : {desktop::DeviceKind::kKeyboard, desktop::DeviceKind::kGamepad}) {
      std::vector<std::string> controls;
      for (const auto& each : defaults.sources(static_cast<desktop::Action>(i), device)) {
        controls.push_back('`' + desktop::source_text(each) + '`');
      }
      fmt::print("\t{}", fmt::join(controls, ", "));
    }
    fmt::print("\n");
  }
  for (const auto& axis : desktop::kAxisSettings) {
    fmt::print("axes\t{}\t`{}`\t{} to {}\n", axis.name, defaults.axes.*axis.value, axis.least,
               axis.most);
  }
}

// A list for each section, whose title is in the list's name.
void print_script_functions() {
  for (const ScriptFunction& function : script_functions()) {
    std::string section(function.section);
    std::erase(section, ',');
    std::ranges::replace(section, ' ', '-');
    std::vector<std::string> names;
    std::vector<std::string> types;
    for (const auto& [name, type] : function.parameters) {
      if (name == "self") continue;
      names.push_back(type.ends_with('?') ? "[" + name + "]" : name);
      if (type.find_first_of("{(") != std::string::npos)
        types.push_back(fmt::format(" `{}` is `{}`.", name, type));
    }
    fmt::print("lua/{}\t{}({})\t{}\t{}{}\n", lower_case(section), function.name,
               fmt::join(names, ", "), function.result.empty() ? "" : '`' + function.result + '`',
               function.help, fmt::join(types, ""));
  }
  for (const ScriptTable& table : script_tables())
    fmt::print("lua-tables\t{}\t`{}`\t{}\n", table.name, table.type, table.help);
}

void print_error_codes() {
  for (int number = 0; number < static_cast<int>(ErrorCode::kCount); ++number) {
    const auto code = static_cast<ErrorCode>(number);
    fmt::print("errors\t{}\t{}\t{}\n", catalog_key(code), number, english_pattern(code));
  }
}

}  // namespace
}  // namespace switchback

int main() {
  using namespace switchback;
  print_keys<VehicleParams>("vehicle");
  print_table<ModelParams>("vehicle", "model");
  print_keys<LevelFile>("level");
  print_table<Arena>("level", "arena");
  print_table<SalvagePlan>("level", "salvage");
  print_keys<desktop::Settings>("client");
  print_bindings();
  print_error_codes();
  print_script_functions();
}
