// `--progress`: a line of JSON each second.
#pragma once

#include <span>
#include <string>

#include "client/bots/bot.h"
#include "common/core/report_file.h"

namespace switchback {

class Progress {
 public:
  // Throws InputError.
  explicit Progress(const std::string& path) : file_(path) {}

  // Call it often. It writes a line when one is due, and starts the tally's recent errors afresh.
  void note(double now, std::span<Bot> bots, Tally& tally);
  void close() { file_.close(); }

 private:
  ReportFile file_;
  std::optional<double> due_;
  Play before_;
};

}  // namespace switchback
