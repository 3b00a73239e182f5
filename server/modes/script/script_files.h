// One version of a mode's files. Each is read once and kept, so that this version can start
// again after the files have changed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

inline constexpr std::size_t kMaxScriptFileSize = std::size_t{1} << 20;

class ScriptFiles;

using ScriptStamps = std::map<std::string, FileStamp>;  // by name

// The files that a version has used. Both functions use the disk, and any thread may call them.
struct ScriptManifest {
  std::string script;  // its path
  ScriptStamps loaded;
  std::vector<std::string> texts;
  std::vector<std::string> vehicles;

  // The new stamps of those that have been saved since.
  ScriptStamps changes() const;
  // It has read these again, so that using them takes no time.
  std::shared_ptr<ScriptFiles> next_version() const;
};

class ScriptFiles {
 public:
  // `path` is a script's, or that of a folder with a mode.lua. It reads nothing yet.
  explicit ScriptFiles(const std::string& path);
  // Of a shipped mode, which has no folder.
  ScriptFiles(const std::string& name, std::string script, std::string catalogs);

  // The script's own, or for a mode.lua, its folder's.
  const std::string& mode_name() const { return mode_name_; }
  const std::string& script_name() const { return script_name_; }
  bool is_shipped() const { return is_shipped_; }
  bool is_folder() const { return script_name_ == "mode.lua"; }
  // For messages.
  std::string path_of(const std::string& name) const;

  // The rest take a name within the folder. The first four throw InputError for one that leads out
  // of it.
  bool has(const std::string& name);
  const std::string& text(const std::string& name);
  const VehicleParams& vehicle(const std::string& name);
  // The path of a file that is read elsewhere. It is then watched too.
  std::string watch(const std::string& name);
  // For while a file is read that may name others.
  InputConfinement confine_inputs() const { return InputConfinement(folder_); }

  // What another thread needs in order to look for a newer version.
  ScriptManifest manifest() const;

 private:
  friend struct ScriptManifest;

  std::string folder_;
  std::string script_name_ = "mode.lua";
  std::string mode_name_;
  bool is_shipped_ = false;
  std::map<std::string, std::string> texts_;
  std::map<std::string, VehicleParams> vehicles_;
  ScriptStamps loaded_;
  // What the last version used, read before this one asks for it. Only what it asks for is watched.
  std::shared_ptr<ScriptFiles> read_ahead_;
};

}  // namespace switchback
