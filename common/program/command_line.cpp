#include "common/program/command_line.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "common/core/error.h"
#include "common/platform/log_output.h"
#include "common/platform/process.h"
#include "common/program/version.h"

namespace switchback {
namespace {

// CLI11 reports a missing argument before an unknown one, though a misspelling causes both.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return error.what();
  return fmt::format("unexpected argument \"{}\"", unknown.front());
}

// CLI11 2.1 shows a default as "N=7777", and 2.4 as "N [7777]".
struct HelpFormatter final : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    std::string text = Formatter::make_option_opts(option);
    const std::string bracketed = fmt::format(" [{}] ", option->get_default_str());
    if (const std::size_t at = text.find(bracketed); at != std::string::npos)
      text.replace(at, bracketed.size(), "=" + option->get_default_str());
    return text;
  }
};

}  // namespace

int run_program(std::string_view name, const std::function<int()>& body) {
  prepare_process();
  int status = 2;
  try {
    status = body();
  } catch (const InputErrors& errors) {
    log::write_failure(name, errors.what());
  } catch (const InputError& error) {
    log::write_failure(name, printable(error.what()));
  } catch (const std::exception& error) {
    log::write_failure(name, printable(error.what()));
    status = 1;
  }
  log::drain();
  return status;
}

CommandLine::Option& CommandLine::Option::required() {
  option_->required();
  return *this;
}

CommandLine::Option& CommandLine::Option::value_name(const std::string& placeholder) {
  option_->type_name(placeholder);
  return *this;
}

CommandLine::Option& CommandLine::Option::shown_default(const std::string& text) {
  option_->default_str(text);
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
  app_->formatter(std::make_shared<HelpFormatter>());
  app_->get_formatter()->column_width(36);
  app_->allow_windows_style_options(false);  // or a path that starts with a slash would be a flag
}

CommandLine::Option CommandLine::add(const OptionBinding& binding, const std::string& help) {
  const auto store = [binding](const CLI::results_t& words) {
    try {
      binding.read(words);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", binding.name, error.what()));
    }
    return true;
  };
  // The last value wins, so that a user can override what a script or an image passes.
  CLI::Option* option = app_->add_option(binding.name, CLI::callback_t(store), help)->take_last();
  if (binding.type == Type::kList) {
    option->expected(1, -1)->allow_extra_args(option->get_positional())->take_all();
  }
  option->type_name("TEXT")->default_str(fmt::to_string(fmt::join(binding.show(), ",")));
  return {binding, option};
}

CommandLine::Option CommandLine::flag(const std::string& name, bool& value,
                                      const std::string& help) {
  return {{name, Type::kBoolean}, app_->add_flag(name, value, help)};
}

CommandLine::Option CommandLine::custom(const std::string& name, const Reader& read,
                                        const std::string& help) {
  return add({name, Type::kText, [read](const Words& words) { read(words.back()); }}, help);
}

CommandLine::Option CommandLine::text(const std::string& name, Words& values,
                                      const std::string& help) {
  return add({name, Type::kList, [&values](const Words& words) { values = words; },
              [&values] { return values; }},
             help);
}

std::size_t CommandLine::index_of(const std::string& word, const Words& names) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw InputError(fmt::format("expected one of {}, not \"{}\"", fmt::join(names, ", "), word));
}

std::string CommandLine::alternatives(const Words& names) {
  return fmt::to_string(fmt::join(names, "|"));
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

}  // namespace switchback
