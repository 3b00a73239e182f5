// A program's arguments and exit status, through CLI11, whose headers stay out of ours.
//
//   int main(int argc, char** argv) {
//     return run_program("switchback-bots", [&] {
//       CommandLine line("switchback-bots", "Drives vehicles on a server.");
//       line.text("--connect", address, "The server").value_name("HOST:PORT").required();
//       line.number("--count", count, 1, 4095, "How many bots");
//       return line.parse(argc, argv) ? drive(address, count) : 0;
//     });
//   }
#pragma once

#include <fmt/core.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/core/text.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace switchback {

// Returns what `body` returns. If it throws, prints "name: message" on one line and returns 2 for
// an InputError and 1 for anything else.
int run_program(std::string_view name, const std::function<int()>& body);

// How an option's variable is set from words, and shown as words.
struct OptionBinding {
  enum class Type : std::uint8_t { kText, kNumber, kBoolean, kList };
  // As they would follow the flag. Only a list has several, and what is not set has none.
  using Words = std::vector<std::string>;

  std::string name;  // such as "--port". Without dashes it is a positional argument
  Type type = Type::kText;
  std::function<void(const Words&)> read;  // throws InputError, with only the reason
  std::function<Words()> show = [] { return Words(); };
};

// Options write to the caller's variables, which must outlive `parse`. What a variable holds
// beforehand is its default, which --help shows.
class CommandLine {
 public:
  using Type = OptionBinding::Type;
  using Words = OptionBinding::Words;

  class Option : public OptionBinding {
   public:
    Option(OptionBinding binding, CLI::Option* option)
        : OptionBinding(std::move(binding)), option_(option) {}
    Option& required();
    // The placeholder in --help, such as "FILE".
    Option& value_name(const std::string& placeholder);
    Option& shown_default(const std::string& text);
    Option& excludes(const Option& other);
    Option& needs(const Option& other);
    // After `parse`: whether the user gave it.
    bool given() const;

   private:
    CLI::Option* option_;
  };

  template <class T>
  using Choices = std::vector<std::pair<std::string, T>>;
  // Takes one value. It may throw InputError, whose message then follows the option's name.
  using Reader = std::function<void(const std::string&)>;

  // Comes with --help and --version.
  CommandLine(const std::string& program, const std::string& description);

  Option add(const OptionBinding& binding, const std::string& help);
  Option flag(const std::string& name, bool& value, const std::string& help);
  Option custom(const std::string& name, const Reader& read, const std::string& help);
  // A repeated option, or all remaining positional arguments. Given values replace the default.
  Option text(const std::string& name, Words& values, const std::string& help);

  // The `value` of these two may be an optional.
  template <class T>
  Option text(const std::string& name, T& value, const std::string& help) {
    return add({name, Type::kText, [&value](const Words& words) { value = words.back(); },
                [&value] { return words_of(std::optional(value)); }},
               help);
  }
  template <class T, class Number = decltype(std::optional(std::declval<T>()))::value_type>
  Option number(const std::string& name, T& value, std::type_identity_t<Number> min,
                std::type_identity_t<Number> max, const std::string& help) {
    using Integer = std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>;
    using Wide = std::conditional_t<std::floating_point<Number>, double, Integer>;
    const auto read = [&value, min, max](const Words& words) {
      value = static_cast<Number>(parse_number(words.back(), Wide{min}, Wide{max}));
    };
    return add({name, Type::kNumber, read, [&value] { return words_of(std::optional(value)); }},
               fmt::format("{} ({} to {})", help, min, max))
        .value_name(std::floating_point<Number> ? "NUMBER" : "N");
  }

  // choice("--correction", mode, {{"replay", Mode::kReplay}, {"direct", Mode::kDirect}}, "...")
  template <class T>
  Option choice(const std::string& name, T& value, const std::type_identity_t<Choices<T>>& choices,
                const std::string& help) {
    Words names;
    for (const auto& choice : choices) names.push_back(choice.first);
    const auto read = [&value, choices, names](const Words& words) {
      value = choices[index_of(words.back(), names)].second;
    };
    const auto show = [&value, choices] {
      for (const auto& [word, meaning] : choices) {
        if (meaning == value) return Words{word};
      }
      return Words();
    };
    return add({name, Type::kText, read, show}, help).value_name(alternatives(names));
  }

  // Once there are subcommands, the user must name exactly one.
  CommandLine subcommand(const std::string& name, const std::string& description);
  // After `parse`: whether the user named this subcommand.
  bool chosen() const;
  // Text for the end of --help.
  void footer(const std::string& text);

  // False if it has answered --help or --version, and the program should exit with 0. Throws
  // InputError on a bad argument.
  [[nodiscard]] bool parse(int argc, const char* const* argv);

 private:
  explicit CommandLine(std::shared_ptr<CLI::App> app) : app_(std::move(app)) {}

  template <class T>
  static Words words_of(const std::optional<T>& value) {
    return value ? Words{fmt::format("{}", *value)} : Words();
  }
  static std::size_t index_of(const std::string& word, const Words& names);
  static std::string alternatives(const Words& names);

  std::shared_ptr<CLI::App> app_;
};

}  // namespace switchback
