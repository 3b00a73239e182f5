#include "tests/support/process/programs.h"

#include <filesystem>
#include <stdexcept>
#include <utility>

namespace switchback {
namespace {

std::vector<std::string> prepend(const std::vector<std::string>& first,
                                 std::vector<std::string> rest) {
  rest.insert(rest.begin(), first.begin(), first.end());
  return rest;
}

}  // namespace

ServerProcess::ServerProcess(std::vector<std::string> arguments, const Environment& environment)
    : Process("switchback-server",
              prepend({"--bind", "127.0.0.1", "--port", "0", "--state-dir", path("state"),
                       "--ready-file", path("ready")},
                      std::move(arguments)),
              environment) {}

std::string ServerProcess::ready_value(const std::string& key) {
  const auto is_ready = [this] { return std::filesystem::exists(path("ready")); };
  wait_until([&] { return is_ready() || !running(); });
  if (!is_ready()) throw std::runtime_error("the server did not start:\n" + errors());
  const std::string text = read_text(path("ready"));
  const std::size_t line = text.find('\n' + key + " = \"");
  if (line == std::string::npos) throw std::runtime_error("the ready file has no " + key);
  const std::size_t start = text.find('"', line) + 1;
  return text.substr(start, text.find('"', start) - start);
}

BotsProcess::BotsProcess(std::vector<std::string> arguments)
    : Process("switchback-bots",
              prepend({"--progress", write("progress", "")}, std::move(arguments))) {}

int BotsProcess::count(const std::string& field) const {
  std::string lines = read_text(path("progress"));
  lines.erase(lines.rfind('\n') + 1);  // a line that is still being written
  const std::string key = '"' + field + "\":";
  const std::size_t found = lines.rfind(key);
  return found == std::string::npos ? 0 : std::stoi(lines.substr(found + key.size()));
}

bool BotsProcess::wait_for(const std::string& field, int least) {
  wait_until([&] { return count(field) >= least || !running(); });
  return count(field) >= least;
}

}  // namespace switchback
