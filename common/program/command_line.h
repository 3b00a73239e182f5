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

// Options write to the caller's variables, which must outlive `parse`. What a variable holds
// beforehand is its default, which --help shows. A name without dashes is a positional argument.
class CommandLine {
 public:
  class Option {
   public:
    explicit Option(CLI::Option* option) : option_(option) {}
    Option& required();
    // The placeholder in --help, such as "FILE".
    Option& value_name(const std::string& name);
    Option& shown_default(const std::string& text);
    // The variable to read when the option is not given.
    Option& environment(const std::string& variable);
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

  Option flag(const std::string& name, bool& value, const std::string& help);
  Option text(const std::string& name, std::string& value, const std::string& help);
  Option text(const std::string& name, std::optional<std::string>& value, const std::string& help);
  // A repeated option, or all remaining positional arguments. Given values replace the default.
  Option text(const std::string& name, std::vector<std::string>& values, const std::string& help);
  Option custom(const std::string& name, Reader read, const std::string& help);

  template <class T>
    requires std::is_arithmetic_v<T>
  Option number(const std::string& name, T& value, std::type_identity_t<T> min,
                std::type_identity_t<T> max, const std::string& help) {
    return bounded<T>(name, value, min, max, help).shown_default(show(Wide<T>{value}));
  }
  template <class T>
  Option number(const std::string& name, std::optional<T>& value, std::type_identity_t<T> min,
                std::type_identity_t<T> max, const std::string& help) {
    return bounded<T>(name, value, min, max, help);
  }

  // choice("--correction", mode, {{"replay", Mode::kReplay}, {"direct", Mode::kDirect}}, "...")
  template <class T>
  Option choice(const std::string& name, T& value, const std::type_identity_t<Choices<T>>& choices,
                const std::string& help) {
    std::vector<std::string> names;
    std::string current;
    for (const auto& [word, meaning] : choices) {
      names.push_back(word);
      if (meaning == value) current = word;
    }
    const auto pick = [&value, choices](std::size_t index) { value = choices[index].second; };
    return one_of(name, names, pick, help).shown_default(current);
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
  template <class T>
  using Wide =
      std::conditional_t<std::floating_point<T>, double,
                         std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

  explicit CommandLine(std::shared_ptr<CLI::App> app) : app_(std::move(app)) {}

  template <class T, class Target>
  Option bounded(const std::string& name, Target& value, Wide<T> min, Wide<T> max,
                 const std::string& help) {
    const auto read = [&value, min, max](const std::string& word) {
      value = static_cast<T>(parse_number(word, min, max));
    };
    return custom(name, read, help + " (" + show(min) + " to " + show(max) + ")")
        .value_name(std::floating_point<T> ? "NUMBER" : "N");
  }
  Option one_of(const std::string& name, const std::vector<std::string>& words,
                const std::function<void(std::size_t)>& pick, const std::string& help);

  static std::string show(double number);
  static std::string show(std::integral auto number) { return std::to_string(number); }

  std::shared_ptr<CLI::App> app_;
};

}  // namespace switchback
