#include "tests/support/process/process.h"

#include <fmt/core.h>

#include <csignal>
#include <stdexcept>
#include <thread>

#include "common/platform/process.h"

namespace switchback {
namespace {

std::optional<std::string> rest_of_line(const std::string& lines, std::string_view text) {
  const std::size_t found = lines.find(text);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t start = found + text.size();
  const std::size_t end = lines.find('\n', start);
  if (end == std::string::npos) return std::nullopt;
  return lines.substr(start, end - start);
}

}  // namespace

bool wait_until(const std::function<bool()>& condition, std::chrono::milliseconds bound) {
  const auto deadline = std::chrono::steady_clock::now() + bound;
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

std::vector<std::string> Process::merged(const Environment& changes) {
  std::vector<std::string> entries = environment_entries();
  for (const auto& [name, value] : changes) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (!value.empty()) entries.push_back(prefix + value);
  }
  return entries;
}

std::optional<int> Process::wait(std::chrono::milliseconds bound) {
  wait_until([this] { return !running(); }, bound);
  return status_;
}

std::optional<int> Process::stop(std::chrono::milliseconds bound) {
  signal(SIGTERM);
  return wait(bound);
}

std::optional<std::string> Process::wait_for_line(std::string_view text,
                                                  std::chrono::milliseconds bound) {
  std::optional<std::string> rest;
  const auto found_or_ended = [&] {
    const bool ended = !running();  // before reading, so that its last words count
    rest = rest_of_line(errors(), text);
    if (!rest) rest = rest_of_line(output(), text);
    return rest || ended;
  };
  wait_until(found_or_ended, bound);
  return rest;
}

std::string Process::output() const { return read_text(folder_.path("output")); }

std::string Process::errors() const { return read_text(folder_.path("errors")); }

ProcessResult run_to_end(const std::string& program, const std::vector<std::string>& arguments,
                         const Process::Environment& environment) {
  Process process(program, arguments, environment);
  const std::optional<int> status = process.wait();
  if (!status) {
    throw std::runtime_error(fmt::format("{} did not end:\n{}", program, process.errors()));
  }
  return {.status = *status, .output = process.output(), .errors = process.errors()};
}

}  // namespace switchback
