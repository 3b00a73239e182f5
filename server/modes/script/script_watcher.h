// Notices that a mode's files have been saved, and reads them again, on another thread.
#pragma once

#include <future>
#include <memory>

#include "server/modes/mode.h"
#include "server/modes/script/script_files.h"

namespace switchback {

class ScriptWatcher {
 public:
  // Once a tick. Returns the next version once the changed files have looked the same twice, and so
  // not while an editor is writing one.
  std::shared_ptr<ScriptFiles> poll(const ModeContext& context, const ScriptFiles& files);

 private:
  struct Result {
    ScriptStamps changes;
    std::shared_ptr<ScriptFiles> next;
  };

  Tick next_poll_ = 0;
  ScriptStamps seen_;  // of those that differed at the last poll
  std::future<Result> polling_;
};

}  // namespace switchback
