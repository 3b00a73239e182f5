// The values that modes keep from one run of a server to the next. They are all in memory, so that
// a tick never waits for the disk, and the server stores each change.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "common/core/value.h"

namespace switchback {

// In bytes of JSON, with the key.
inline constexpr std::size_t kMaxRecordSize = std::size_t{32} << 10;
inline constexpr std::size_t kMaxRecordsSize = std::size_t{32} << 20;

// JSON texts, by mode and key. Among changes, an empty one erases.
using RecordTexts = std::map<std::pair<std::string, std::string>, std::string>;

class ModeRecords {
 public:
  explicit ModeRecords(RecordTexts stored = {});

  // Null if there is none. Throws InputError if its text has been damaged.
  Value get(const std::string& mode, const std::string& key) const;
  // Null erases. Throws InputError, and changes nothing, past a limit.
  void set(const std::string& mode, const std::string& key, const Value& value);
  RecordTexts take_changes() { return std::exchange(changes_, {}); }

 private:
  RecordTexts texts_;
  RecordTexts changes_;
  std::size_t size_ = 0;
};

}  // namespace switchback
