#include "client/desktop/input/bindings_file.h"

#include <SDL_gamecontroller.h>
#include <SDL_keyboard.h>
#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/content/toml/key_scanner.h"
#include "common/content/toml/toml_node.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback::desktop {
namespace {

using Type = TomlNode::Type;

constexpr int kFormat = 1;
constexpr std::size_t kMaxBindings = 512;
constexpr auto kActionNames = enum_names(Action{});
constexpr auto kHatSides = std::to_array<std::string_view>({"up", "right", "down", "left"});
constexpr int kJoystickCodes = 256;  // SDL's events number each part in a byte

struct Section {
  std::string_view name;
  DeviceKind kind;
  std::string_view examples;
};
constexpr auto kSections = std::to_array<Section>(
    {{"keys", DeviceKind::kKeyboard, R"("W" or "Left Shift")"},
     {"gamepad", DeviceKind::kGamepad, R"("a", "righttrigger" or "-leftx")"},
     {"wheel", DeviceKind::kJoystick, R"("button 4", "hat 0 up" or "axis 2 from 1 to -1")"}});

std::string key_text(int code) {
  const char* name = SDL_GetScancodeName(static_cast<SDL_Scancode>(code));
  // Some keys have no name, and some share one.
  return SDL_GetScancodeFromName(name) == code ? name : fmt::format("key {}", code);
}

std::string pad_text(const InputSource& source) {
  const Control& control = source.control;
  if (control.type == ControlType::kButton) {
    return SDL_GameControllerGetStringForButton(
        static_cast<SDL_GameControllerButton>(control.code));
  }
  std::string axis =
      SDL_GameControllerGetStringForAxis(static_cast<SDL_GameControllerAxis>(control.code));
  if (is_trigger(control)) return axis;
  return (source.full < 0 ? "-" : "+") + axis;
}

// Every source that a kind of device can have.
std::vector<InputSource> all_sources(DeviceKind kind) {
  std::vector<InputSource> all;
  const auto add = [&](ControlType type, int first, int end, int rest = 0, int full = 1) {
    for (int code = first; code < end; ++code) all.push_back({{kind, type, code}, rest, full});
  };
  if (kind == DeviceKind::kKeyboard) {
    add(ControlType::kButton, 1, SDL_NUM_SCANCODES);
  } else if (kind == DeviceKind::kGamepad) {
    add(ControlType::kButton, 0, SDL_CONTROLLER_BUTTON_MAX);
    add(ControlType::kAxis, 0, SDL_CONTROLLER_AXIS_MAX);
    add(ControlType::kAxis, 0, SDL_CONTROLLER_AXIS_TRIGGERLEFT, 0, -1);
  } else {
    add(ControlType::kButton, 0, kJoystickCodes);
    add(ControlType::kHat, 0, 4 * kJoystickCodes);
    for (const int full : {-1, 1}) {
      for (const int rest : {0, -full}) add(ControlType::kAxis, 0, kJoystickCodes, rest, full);
    }
  }
  return all;
}

class BindingsReader {
 public:
  explicit BindingsReader(std::string file) : file_(std::move(file)) {}

  Bindings read(const TomlNode& root) {
    const std::optional<TomlNode> format = root.find("format");
    if (!format || format->type != Type::kNumber || format->number != kFormat) {
      fail(format.value_or(root), fmt::format("needs format = {}", kFormat));
    }
    for (const TomlNode& table : root.children()) {
      if (table.key != "format") read_table(table);
    }
    // Last, so that a default never takes a control from what the file says.
    for (const Binding& binding : default_bindings().list) {
      if (!named_.contains({binding.source.control.kind, binding.action}) &&
          !action_bound_to(binding.source))
        bindings_.list.push_back(binding);
    }
    return bindings_;
  }

 private:
  [[noreturn]] void fail(const TomlNode& node, std::string_view reason) const {
    throw InputError(printable(fmt::format("{}:{}: {}", file_, node.line, reason)));
  }

  std::vector<TomlNode> entries(const TomlNode& table) const {
    if (table.type != Type::kTable) fail(table, fmt::format("{} must be a table", table.key));
    return table.children();
  }

  std::optional<Action> action_bound_to(const InputSource& source) const {
    const auto found = std::ranges::find(bindings_.list, source, &Binding::source);
    return found == bindings_.list.end() ? std::nullopt : std::optional(found->action);
  }

  void read_table(const TomlNode& table) {
    if (const auto* section = std::ranges::find(kSections, table.key, &Section::name);
        section != kSections.end()) {
      for (const TomlNode& entry : entries(table)) read_action(entry, *section, "");
    } else if (table.key == "joystick") {
      for (const TomlNode& device : entries(table)) {
        for (const TomlNode& entry : entries(device))
          read_action(entry, kSections.back(), device.key);
      }
    } else if (table.key == "axes") {
      for (const TomlNode& entry : entries(table)) read_setting(entry);
    } else {
      fail(table, fmt::format("{} is none of axes, keys, gamepad, wheel and joystick", table.key));
    }
  }

  void read_setting(const TomlNode& entry) {
    const auto* setting = std::ranges::find(kAxisSettings, entry.key, &AxisSetting::name);
    if (setting == kAxisSettings.end())
      fail(entry, fmt::format("axes have no setting {}", entry.key));
    const bool fits = entry.number >= setting->least && entry.number <= setting->most;
    if (entry.type != Type::kNumber || !fits) {
      fail(entry, fmt::format("{} must be a number from {} to {}", entry.key, setting->least,
                              setting->most));
    }
    bindings_.axes.*setting->value = entry.number;
  }

  void read_action(const TomlNode& entry, const Section& section, std::string_view joystick) {
    const std::optional<Action> named = action_named(entry.key);
    if (!named) fail(entry, fmt::format("there is no action {}", entry.key));
    const Action action = *named;
    if (joystick.empty()) named_.emplace(section.kind, action);
    for (const TomlNode& item : entry.type == Type::kList ? entry.children() : std::vector{entry}) {
      const std::string text(item.text);
      std::optional<InputSource> source = parse_source(section.kind, text);
      if (!source) {
        fail(item, fmt::format("{} needs names such as {}{}", entry.key, section.examples,
                               text.empty() ? "" : ", not \"" + text + '"'));
      }
      source->control.joystick = joystick;
      if (const std::optional<Action> other = action_bound_to(*source)) {
        fail(item, fmt::format("\"{}\" is bound to both {} and {}", item.text, entry.key,
                               kActionNames[static_cast<std::size_t>(*other)]));
      }
      if (bindings_.list.size() == kMaxBindings)
        fail(item, fmt::format("has more than {} bindings", kMaxBindings));
      bindings_.list.push_back({action, *source});
    }
  }

  std::string file_;
  Bindings bindings_;
  std::set<std::pair<DeviceKind, Action>> named_;
};

// An empty list is written only where it removes a default.
std::string actions_text(const Bindings& bindings, DeviceKind kind, const std::string& joystick) {
  const Bindings defaults = joystick.empty() ? default_bindings() : Bindings{};
  std::string text;
  for (std::size_t i = 0; i < kActionCount; ++i) {
    const auto action = static_cast<Action>(i);
    std::vector<std::string> names;
    for (const InputSource& source : bindings.sources(action, kind)) {
      if (source.control.joystick == joystick) names.push_back(toml_string(source_text(source)));
    }
    if (names.empty() && defaults.sources(action, kind).empty()) continue;
    text += fmt::format("{} = [{}]\n", kActionNames[i], fmt::join(names, ", "));
  }
  return text;
}

}  // namespace

Bindings read_bindings(std::string_view text, const std::string& file) {
  const std::vector<std::string> tables{"axes", "keys", "gamepad", "wheel", "joystick"};
  return BindingsReader(file).read(parse_toml(
      text, file, [&](std::string_view /*line*/) { return has_format_of(text, file, tables); }));
}

std::string bindings_text(const Bindings& bindings) {
  std::string text = fmt::format("# Switchback's controls.\nformat = {}\n\n[axes]\n", kFormat);
  for (const AxisSetting& setting : kAxisSettings) {
    text += fmt::format("{} = {:g}\n", setting.name, bindings.axes.*setting.value);
  }
  for (const Section& section : kSections) {
    text += fmt::format("\n[{}]\n{}", section.name, actions_text(bindings, section.kind, ""));
  }
  std::set<std::string> written{""};
  for (const Binding& binding : bindings.list) {
    const std::string& name = binding.source.control.joystick;
    if (!written.insert(name).second) continue;
    text += fmt::format("\n[joystick.{}]\n{}", toml_string(name),
                        actions_text(bindings, DeviceKind::kJoystick, name));
  }
  return text;
}

std::string source_text(const InputSource& source) {
  const Control& control = source.control;
  if (control.kind == DeviceKind::kKeyboard) return key_text(control.code);
  if (control.kind == DeviceKind::kGamepad) return pad_text(source);
  if (control.type == ControlType::kButton) return fmt::format("button {}", control.code);
  if (control.type == ControlType::kHat) {
    return fmt::format("hat {} {}", control.code / 4,
                       kHatSides[static_cast<std::size_t>(control.code % 4)]);
  }
  return fmt::format("axis {} from {} to {}", control.code, source.rest, source.full);
}

std::optional<InputSource> parse_source(DeviceKind kind, const std::string& text) {
  if (const int key = SDL_GetScancodeFromName(text.c_str());
      kind == DeviceKind::kKeyboard && key != SDL_SCANCODE_UNKNOWN) {
    return InputSource{{.code = key}};
  }
  for (const InputSource& source : all_sources(kind)) {
    if (SDL_strcasecmp(source_text(source).c_str(), text.c_str()) == 0) return source;
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
