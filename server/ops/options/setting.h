// One setting, which a flag, a variable or a file may give.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace switchback {

// A later one overrides an earlier.
enum class Source : std::uint8_t { kDefault, kFile, kVariable, kFlag };

struct Setting {
  enum class Type : std::uint8_t { kText, kNumber, kBoolean, kList };
  // A value as it would follow the flag. Only a list has several, and what is not set has none.
  using Words = std::vector<std::string>;

  std::string name;  // such as "max-players"
  Type type = Type::kText;
  std::string value_name;
  std::string help;
  std::function<void(const Words&)> read;  // throws InputError, with only the reason
  std::function<Words()> show;
  // Whether a word is a path, and so relative to a file that gives it from this folder.
  std::function<bool(const std::string& word, const std::string& folder)> is_path;
  bool is_secret = false;        // only a variable gives it, and it is never shown
  bool acts_when_given = false;  // giving its default value is not the same as leaving it out

  Source source = Source::kDefault;
  std::string place;  // the flag, the variable, or "FILE:LINE"

  std::string flag() const { return "--" + name; }
  std::string key() const;
  std::string variable() const;
  // For the start of a message: "--port", "SWITCHBACK_PORT" or "server.toml:3: port".
  std::string origin() const;
  bool given() const { return source != Source::kDefault; }

  // Throws InputError, with only the reason.
  void set(const Words& words, Source from, const std::string& where);
  // Runs `action`, and puts the origin before any InputError.
  void blame(const std::function<void()>& action) const;
  // As in a TOML file. It is set.
  std::string toml_value(const Words& words) const;
};

}  // namespace switchback
