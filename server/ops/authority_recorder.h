// `--record`: hands an authority's content and ticks to a recorder.
#pragma once

#include <cstddef>
#include <string>

#include "proto/recording/recorder.h"
#include "server/authority/authority.h"

namespace switchback {

class AuthorityRecorder {
 public:
  // Before the authority's first tick. Throws std::system_error if the file cannot be made.
  AuthorityRecorder(const std::string& path, const Authority& authority, bool paced);

  // After each tick.
  void add_tick();
  bool failed() const { return recorder_.failed(); }
  // False if the recording had to stop early, which the log has said.
  bool finish() { return recorder_.finish(); }

 private:
  void add_new_models();
  void name_drivers();

  const Authority& authority_;
  Recorder recorder_;
  std::size_t blobs_recorded_ = 1;
};

}  // namespace switchback
