#include "common/program/output_check.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <system_error>

#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/output_file.h"

namespace switchback {
namespace {

// Either may be yet to be made. Any number of outputs may share a stream, such as /dev/null.
bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (std::filesystem::is_regular_file(a, error)) return std::filesystem::equivalent(a, b, error);
  const std::filesystem::path target = output_target(a);
  return !target.empty() && target == output_target(b);
}

// Empty if there is no such file.
std::string first_bytes_of(const std::string& path) {
  std::string start(64, '\0');
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  file.read(start.data(), std::ssize(start));
  return start.substr(0, static_cast<std::size_t>(file.gcount()));
}

void check_output(const OutputOption& output, const std::string& path) {
  const auto refusal = [&](std::string_view reason) {
    return InputError(fmt::format("{}: {} {}", output.name, path, reason));
  };
  std::error_code error;
  if (path.empty()) throw InputError(output.name + ": must name a file");
  if (std::filesystem::is_directory(path, error)) throw refusal("is a folder");
  for (const std::string& input : noted_inputs()) {
    if (!is_same_file(path, input)) continue;
    throw refusal(fmt::format("would overwrite {}, which this run reads", input));
  }
  if (output_target(path).empty()) {
    // Opening a named pipe would wait for its reader, and closing it would end that.
    error = write_access_error(path);
    if (error) throw refusal("cannot be written: " + error.message());
    return;
  }
  if (is_same_file(path, standard_error_path())) throw refusal("is also standard error");
  if (is_mount_point(path)) throw refusal("is mounted by itself; mount its folder");
  const std::string start = first_bytes_of(path);
  // Even under a numbered name, its server would no longer find it.
  if (start.starts_with("SQLite format") || start.starts_with("switchback-secret-key")) {
    throw refusal("is a database or a key, so it stays. Give another name");
  }
  if (!start.empty() && !start.starts_with(output.signature)) {
    throw refusal(
        fmt::format("is not {}, so it stays. Move it, or give another name", output.kind));
  }
  const std::string folder = output_target(path).parent_path().string();
  error = write_access_error(folder);
  if (error) throw refusal(fmt::format("cannot be written in {}: {}", folder, error.message()));
  try {
    const OutputFile trial(path,
                           output.signature.empty() ? EarlierFile::kKeep : EarlierFile::kReplace);
  } catch (const std::system_error& failure) {
    throw InputError(fmt::format("{}: {}", output.name, failure.what()));
  }
}

}  // namespace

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
