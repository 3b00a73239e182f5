#include "server/tools/import/job/output_folder.h"

#include <fmt/core.h>

#include <cstdint>
#include <fstream>
#include <ranges>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"
#include "common/platform/stop_signal.h"

namespace switchback::importer {
namespace {

namespace fs = std::filesystem;

// A manifest has a header, then a line for each file that an import wrote: its checksum, a space
// and its name.
constexpr std::string_view kManifestHeader = "format 1";

std::string manifest_of(const std::string& main_file) {
  return main_file == kLevelFile ? ".switchback-import"
                                 : ".switchback-import-" + fs::path(main_file).stem().string();
}

// FNV-1a, which need only notice an edit.
std::string manifest_line(const std::string& name, std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : bytes) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x} {}", hash, name);
}

bool is_taken(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

std::set<std::string> unchanged_files(const fs::path& folder, const std::string& main_file,
                                      const fs::path& source) {
  std::ifstream manifest(folder / manifest_of(main_file));
  std::string line;
  if (!std::getline(manifest, line) || line != kManifestHeader) return {};
  std::set<std::string> names;
  while (std::getline(manifest, line)) {
    const std::string name = fs::path(line.substr(line.find(' ') + 1)).filename().string();
    std::error_code error;
    if (!fs::is_regular_file(folder / name, error)) continue;
    if (fs::equivalent(folder / name, source, error)) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(folder / name, std::ios::binary).rdbuf();
    if (line == manifest_line(name, bytes.view())) names.insert(name);
  }
  // An edited main file is kept, and so still needs the others.
  if (is_taken(folder / main_file) && !names.contains(main_file)) return {};
  return names;
}

fs::path nearest_existing(fs::path path) {
  while (!path.empty() && !is_taken(path)) path = path.parent_path();
  return path.empty() ? "." : path;
}

class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent) : path_(parent / ".switchback-draft-0") {
    std::error_code error;
    for (int number = 1; !fs::create_directory(path_, error); ++number) {
      if (error && error != std::errc::file_exists) {
        throw std::system_error(error, "cannot write in " + parent.string());
      }
      path_ = parent / fmt::format(".switchback-draft-{}", number);
    }
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

void write_new(const std::map<std::string, std::string>& files, const fs::path& folder) {
  fs::create_directory(folder);
  for (const auto& [name, bytes] : files) {
    if (!is_taken(folder / name)) write_file((folder / name).string(), bytes);
  }
}

void rename_all_or_none(const std::vector<std::pair<fs::path, fs::path>>& moves) {
  for (std::size_t done = 0; done < moves.size(); ++done) {
    std::error_code error;
    fs::rename(moves[done].first, moves[done].second, error);
    if (!error) continue;
    for (const auto& [from, to] : moves | std::views::take(done) | std::views::reverse) {
      fs::rename(to, from);
    }
    throw std::system_error(error, "cannot write " + moves[done].second.string());
  }
}

}  // namespace

OutputFolder::OutputFolder(const std::string& path, std::string main_file,
                           const std::string& source)
    : path_(fs::path(path).lexically_normal()), main_file_(std::move(main_file)) {
  if (path.empty()) throw InputError("--out: needs the name of a folder");
  if (!path_.has_filename()) path_ = path_.parent_path();
  const fs::path existing = nearest_existing(path_);
  std::error_code error;
  if (!fs::is_directory(existing, error)) {
    throw InputError(fmt::format("--out: {} is not a folder", existing.string()));
  }
  if (const std::error_code denied = write_access_error(existing.string())) {
    throw InputError(
        fmt::format("--out: {} cannot be written: {}", existing.string(), denied.message()));
  }
  replaceable_ = unchanged_files(path_, main_file_, source);
}

std::string OutputFolder::free_name(const std::string& name) const {
  const fs::path wanted = name;
  std::string candidate = name;
  for (int number = 2; files_.contains(candidate) ||
                       (is_taken(path_ / candidate) && !replaceable_.contains(candidate));
       ++number) {
    candidate = fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string());
  }
  return candidate;
}

std::string OutputFolder::add(const std::string& name, std::string bytes) {
  return files_.emplace(free_name(name), std::move(bytes)).first->first;
}

void OutputFolder::commit(const std::string& main_text,
                          const std::function<void(const std::string&)>& check) {
  const DeferredSignals deferred;
  const ScratchFolder scratch(nearest_existing(path_));
  const fs::path draft = scratch.path() / "new";
  files_[main_file_] = main_text;
  write_new(files_, draft);
  check((draft / main_file_).string());

  std::string manifest = fmt::format("{}\n", kManifestHeader);
  for (const auto& [name, bytes] : files_) manifest += manifest_line(name, bytes) + "\n";
  files_[manifest_of(main_file_)] = manifest;
  write_new(files_, draft);
  if (DeferredSignals::any_pending()) throw std::runtime_error("stopped; nothing was written");
  if (is_taken(path_)) {
    swap_in(draft, scratch.path());
  } else {
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path());
    fs::rename(draft, path_);
  }
}

// The old main file leaves first and the new one comes last, so neither is seen with the other's
// files.
void OutputFolder::swap_in(const fs::path& draft, const fs::path& backup) const {
  std::vector<std::pair<fs::path, fs::path>> moves;
  const bool keeps_old = is_taken(path_ / main_file_) && !replaceable_.contains(main_file_);
  const fs::path old_file =
      keeps_old ? path_ / free_name(fs::path(main_file_).stem().string() + "-old.toml")
                : backup / main_file_;
  if (is_taken(path_ / main_file_)) moves.emplace_back(path_ / main_file_, old_file);
  for (const std::string& name : replaceable_) {
    if (name != main_file_) moves.emplace_back(path_ / name, backup / name);
  }
  for (const std::string& name : std::views::keys(files_)) {
    if (name != main_file_) moves.emplace_back(draft / name, path_ / name);
  }
  moves.emplace_back(draft / main_file_, path_ / main_file_);
  rename_all_or_none(moves);
  if (keeps_old) log::warning("kept your own {} as {}", main_file_, old_file.string());
}

}  // namespace switchback::importer
