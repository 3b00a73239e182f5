// Puts an import's files into a folder all at once, and replaces only what an earlier import wrote.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

namespace switchback::importer {

inline constexpr const char* kLevelFile = "level.toml";

class OutputFolder {
 public:
  // `main_file` is the one that names the others. Imports of different ones share a folder in
  // peace, and `source` is never replaced. Throws InputError when the folder could not be made or
  // written.
  OutputFolder(const std::string& path, std::string main_file, const std::string& source);

  const std::string& main_file() const { return main_file_; }

  // Keeps a file for `commit`. Returns its name, with a number added if a user's file has `name`.
  std::string add(const std::string& name, std::string bytes);
  std::string path_of(const std::string& name) const { return (path_ / name).string(); }

  // Writes a draft, and gives `check` the path of its main file; that may throw, or add more files.
  // Then moves the draft into place. A failure or a signal leaves the folder as it was.
  void commit(const std::string& main_text, const std::function<void(const std::string&)>& check);

 private:
  std::string free_name(const std::string& name) const;
  void swap_in(const std::filesystem::path& draft, const std::filesystem::path& backup) const;

  std::filesystem::path path_;
  std::string main_file_;
  std::set<std::string> replaceable_;  // an earlier import's files, unchanged since
  std::map<std::string, std::string> files_;
};

}  // namespace switchback::importer
