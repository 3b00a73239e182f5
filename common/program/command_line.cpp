#include "common/program/command_line.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "common/core/error.h"
#include "common/platform/log.h"
#include "common/platform/log_output.h"
#include "common/program/version.h"

namespace switchback {
namespace {

int status_of(std::string_view program, const std::function<int()>& body) {
  try {
    return body();
  } catch (const InputErrors& errors) {
    log::write_failure(program, errors.what());
    return 2;
  } catch (const InputError& error) {
    log::write_failure(program, printable(error.what()));
    return 2;
  } catch (const std::exception& error) {
    log::write_failure(program, printable(error.what()));
    return 1;
  }
}

// CLI11 reports a missing argument before an unknown one, though a misspelling causes both.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return error.what();
  return fmt::format("unexpected argument \"{}\"", unknown.front());
}

}  // namespace

int run_program(std::string_view name, const std::function<int()>& body) {
  const int status = status_of(name, body);
  log::drain();
  return status;
}

CommandLine::Option& CommandLine::Option::required() {
  option_->required();
  return *this;
}

CommandLine::Option& CommandLine::Option::value_name(const std::string& name) {
  option_->type_name(name);
  return *this;
}

CommandLine::Option& CommandLine::Option::shown_default(const std::string& text) {
  option_->default_str(text);
  return *this;
}

CommandLine::Option& CommandLine::Option::environment(const std::string& variable) {
  option_->envname(variable);
  return *this;
}

CommandLine::Option& CommandLine::Option::excludes(const Option& other) {
  option_->excludes(other.option_);
  return *this;
}

CommandLine::Option& CommandLine::Option::needs(const Option& other) {
  option_->needs(other.option_);
  return *this;
}

bool CommandLine::Option::given() const { return option_->count() > 0; }

CommandLine::CommandLine(const std::string& program, const std::string& description)
    : app_(std::make_shared<CLI::App>(description, program)) {
  app_->set_version_flag("--version", fmt::format("{} {}", program, product_version()));
  app_->get_formatter()->column_width(36);
}

CommandLine::Option CommandLine::flag(const std::string& name, bool& value,
                                      const std::string& help) {
  return Option(app_->add_flag(name, value, help));
}

CommandLine::Option CommandLine::text(const std::string& name, std::string& value,
                                      const std::string& help) {
  return custom(
             name, [&value](const std::string& word) { value = word; }, help)
      .shown_default(value);
}

CommandLine::Option CommandLine::text(const std::string& name, std::optional<std::string>& value,
                                      const std::string& help) {
  return custom(name, [&value](const std::string& word) { value = word; }, help);
}

CommandLine::Option CommandLine::text(const std::string& name, std::vector<std::string>& values,
                                      const std::string& help) {
  const auto store = [&values](const CLI::results_t& words) {
    values = words;
    return true;
  };
  CLI::Option* option = app_->add_option(name, CLI::callback_t(store), help);
  option->expected(1, -1)->allow_extra_args(option->get_positional())->take_all();
  return Option(option).value_name("TEXT").shown_default(fmt::format("{}", fmt::join(values, ",")));
}

CommandLine::Option CommandLine::custom(const std::string& name, Reader read,
                                        const std::string& help) {
  const auto store = [name, read = std::move(read)](const CLI::results_t& words) {
    try {
      read(words.back());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
    return true;
  };
  // The last value wins, so that a user can override what a script or an image passes.
  return Option(app_->add_option(name, CLI::callback_t(store), help)->take_last())
      .value_name("TEXT");
}

CommandLine::Option CommandLine::one_of(const std::string& name,
                                        const std::vector<std::string>& words,
                                        const std::function<void(std::size_t)>& pick,
                                        const std::string& help) {
  const auto read = [words, pick](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) {
      throw InputError(fmt::format("expected one of {}, not \"{}\"", fmt::join(words, ", "), word));
    }
    pick(static_cast<std::size_t>(found - words.begin()));
  };
  return custom(name, read, help).value_name(fmt::format("{}", fmt::join(words, "|")));
}

CommandLine CommandLine::subcommand(const std::string& name, const std::string& description) {
  CLI::App* child = app_->add_subcommand(name, description);
  child->require_subcommand(0, 0);
  app_->require_subcommand(1);
  return CommandLine(std::shared_ptr<CLI::App>(app_, child));
}

bool CommandLine::chosen() const { return app_->parsed(); }

void CommandLine::footer(const std::string& text) { app_->footer(text); }

bool CommandLine::parse(int argc, const char* const* argv) {
  try {
    app_->parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app_->exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", explain(*app_, error)));
  }
}

std::string CommandLine::show(double number) { return fmt::format("{}", number); }

}  // namespace switchback
