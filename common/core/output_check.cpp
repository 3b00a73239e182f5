#include "common/core/output_check.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>

#include "common/core/error.h"
#include "common/core/output_file.h"

namespace switchback {
namespace {

// Only the readers know every file, since a level names models and a model names pictures.
std::mutex inputs_mutex;
std::set<std::string>& noted_inputs() {
  static std::set<std::string> paths;
  return paths;
}

// Either may be yet to be made. Any number of outputs may share a stream, such as /dev/null.
bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (std::filesystem::is_regular_file(a, error)) return std::filesystem::equivalent(a, b, error);
  const std::filesystem::path target = output_target(a);
  return !target.empty() && target == output_target(b);
}

bool is_of_another_kind(const std::string& path, std::string_view signature) {
  std::error_code error;
  if (!std::filesystem::exists(path, error) || std::filesystem::is_empty(path, error)) return false;
  std::string start(signature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start != signature;
}

void check_output(const OutputOption& output, const std::string& path) {
  const auto refusal = [&](std::string_view reason) {
    return InputError(fmt::format("{}: {} {}", output.name, path, reason));
  };
  std::error_code error;
  if (path.empty()) throw InputError(output.name + ": must name a file");
  if (std::filesystem::is_directory(path, error)) throw refusal("is a folder");
  const std::scoped_lock lock(inputs_mutex);
  for (const std::string& input : noted_inputs()) {
    if (!is_same_file(path, input)) continue;
    throw refusal(fmt::format("would overwrite {}, which this run reads", input));
  }
  if (output_target(path).empty()) {
    // Opening a named pipe would wait for its reader, and closing it would end that.
    if (access(path.c_str(), W_OK) == 0) return;
    throw refusal("cannot be written: " + std::generic_category().message(errno));
  }
  if (is_same_file(path, "/dev/stderr")) throw refusal("is also standard error");
  if (is_of_another_kind(path, output.signature)) {
    throw refusal(
        fmt::format("is not {}, so it stays. Move it, or give another name", output.kind));
  }
  try {
    const OutputFile trial(path,
                           output.signature.empty() ? EarlierFile::kKeep : EarlierFile::kReplace);
  } catch (const std::system_error& failure) {
    throw InputError(fmt::format("{}: {}", output.name, failure.what()));
  }
}

}  // namespace

void note_input(const std::string& path) {
  const std::scoped_lock lock(inputs_mutex);
  noted_inputs().insert(path);
}

void check_outputs(const std::vector<OutputOption>& outputs) {
  for (const OutputOption& output : outputs) {
    if (!output.path) continue;
    for (const OutputOption& other : outputs) {
      if (&other == &output || !other.path || !is_same_file(*output.path, *other.path)) continue;
      throw InputError(
          fmt::format("{} and {} name the same file, {}", output.name, other.name, *output.path));
    }
    check_output(output, *output.path);
  }
}

}  // namespace switchback
