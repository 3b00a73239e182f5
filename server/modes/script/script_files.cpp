#include "server/modes/script/script_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "common/content/load.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/file_system.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxScriptFiles = 1024;

}  // namespace

ScriptFiles::ScriptFiles(const std::string& path) : folder_(path) {
  if (!std::filesystem::is_directory(path)) {
    folder_ = std::filesystem::path(path).parent_path().string();
    script_name_ = std::filesystem::path(path).filename().string();
  }
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(absolute_path(path_of(script_name_))).parent_path();
  mode_name_ = printable(
      (is_folder() ? fs::path(real_path(folder.string())).filename() : fs::path(path).stem())
          .string());
}

ScriptFiles::ScriptFiles(const std::string& name, std::string script, std::string catalogs)
    : folder_(name),
      mode_name_(name),
      is_shipped_(true),
      texts_{{script_name_, std::move(script)}, {"text.toml", std::move(catalogs)}} {}

std::string ScriptFiles::path_of(const std::string& name) const {
  return path_beside((std::filesystem::path(folder_) / script_name_).string(), name);
}

std::string ScriptFiles::watch(const std::string& name) {
  std::string path = path_of(name);
  if (is_shipped_) throw InputError("a shipped mode has no files");
  if (!loaded_.contains(name) && loaded_.size() == kMaxScriptFiles)
    throw InputError(fmt::format("a mode uses at most {} files", kMaxScriptFiles));
  if (read_ahead_ && read_ahead_->loaded_.contains(name)) {
    loaded_.insert(read_ahead_->loaded_.extract(name));
    return path;
  }
  if (name != script_name_)
    confine_inputs().check(path);  // the operator's own choice may be a link
  loaded_.try_emplace(name, file_stamp(path));
  return path;
}

bool ScriptFiles::has(const std::string& name) {
  if (texts_.contains(name) || is_shipped_) return texts_.contains(name);
  if (!loaded_.contains(name)) watch(name);
  return loaded_.at(name) != FileStamp{};
}

const std::string& ScriptFiles::text(const std::string& name) {
  if (read_ahead_ && read_ahead_->texts_.contains(name)) {
    if (!loaded_.contains(name)) watch(name);
    texts_.insert(read_ahead_->texts_.extract(name));
  }
  if (!texts_.contains(name)) {
    const std::string path = watch(name);
    const std::string bytes = read_file(path, kMaxScriptFileSize);
    if (bytes.starts_with("\x1bLua"))
      throw InputError(printable(path) + ": is bytecode, and a mode must be source text");
    texts_.emplace(name, decode_text(bytes, path));
  }
  return texts_.at(name);
}

const VehicleParams& ScriptFiles::vehicle(const std::string& name) {
  if (read_ahead_ && read_ahead_->vehicles_.contains(name)) {
    if (!loaded_.contains(name)) watch(name);
    vehicles_.insert(read_ahead_->vehicles_.extract(name));
  }
  if (!vehicles_.contains(name)) {
    const InputConfinement confinement = confine_inputs();
    vehicles_.emplace(name, load_vehicle(watch(name)));
  }
  return vehicles_.at(name);
}

ScriptManifest ScriptFiles::manifest() const {
  ScriptManifest manifest{path_of(script_name_), loaded_};
  for (const auto& [name, text] : texts_) manifest.texts.push_back(name);
  for (const auto& [name, params] : vehicles_) manifest.vehicles.push_back(name);
  return manifest;
}

ScriptStamps ScriptManifest::changes() const {
  ScriptStamps changed;
  for (const auto& [name, stamp] : loaded) {
    const FileStamp now = file_stamp(path_beside(script, name));
    if (now != stamp) changed.emplace(name, now);
  }
  return changed;
}

std::shared_ptr<ScriptFiles> ScriptManifest::next_version() const {
  const auto ahead = std::make_shared<ScriptFiles>(script);
  const auto next = std::make_shared<ScriptFiles>(*ahead);
  for (const auto& [name, stamp] : loaded) {
    try {
      ahead->watch(name);
      if (std::ranges::count(texts, name) > 0) ahead->text(name);
      if (std::ranges::count(vehicles, name) > 0) ahead->vehicle(name);
    } catch (const std::exception&) {
      ahead->loaded_.erase(name);  // a script that still uses it meets the error itself
    }
  }
  next->read_ahead_ = ahead;
  return next;
}

}  // namespace switchback
