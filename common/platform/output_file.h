// The one writer of files, which is atomic. It writes a draft, a hidden temporary file beside the
// path, so a file that is already there stays as it is until `publish` renames the draft.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace switchback {

// What `publish` does with a file that is already at the path.
enum class EarlierFile : std::uint8_t {
  kReplace,
  kKeep,  // run.csv becomes run-1.csv, or takes the number after the highest in the folder
};

// The file that writing to `path` would make or replace, after following links. Empty for a
// stream, such as a pipe, a device or /dev/stdout.
std::filesystem::path output_target(const std::string& path);

// A stream has no draft, and is written directly. Every failure throws std::system_error.
class OutputFile {
 public:
  // The file gets no more permissions than these, the umask and the earlier file allow.
  explicit OutputFile(std::string path, EarlierFile earlier = EarlierFile::kReplace,
                      std::filesystem::perms permissions = std::filesystem::perms{0666});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Removes a draft that was never published.
  ~OutputFile();

  // Has no buffer, so after a failure `size` tells how far it got.
  void write(std::string_view bytes);
  std::size_t size() const { return size_; }
  // Where it can: a stream cannot be cut.
  void truncate(std::size_t size);
  // Moves the draft to the path. Writing may go on, for a file that is read as it grows.
  void publish();
  // Closes the file. A draft is published once the disk has all of it.
  void finish();

 private:
  void check(bool succeeded) const;
  [[noreturn]] void fail(std::error_code error) const;

  std::string path_;
  EarlierFile earlier_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  // empty when there is none
  int descriptor_ = -1;
  std::size_t size_ = 0;
};

// A whole file at once.
void write_file(const std::string& path, std::string_view bytes,
                EarlierFile earlier = EarlierFile::kReplace);
// The same, for a file that only its owner may read.
void write_private_file(const std::string& path, std::string_view bytes,
                        EarlierFile earlier = EarlierFile::kReplace);

}  // namespace switchback
