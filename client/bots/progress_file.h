// `--progress`: a line of JSON each second.
#pragma once

#include <span>
#include <string>

#include "client/bots/bot.h"
#include "common/program/row_file.h"

namespace switchback {

class ProgressFile {
 public:
  // It is read as it grows, so an earlier file is kept, under a numbered name. Throws
  // std::system_error.
  explicit ProgressFile(const std::string& path) : file_(path, EarlierFile::kKeep) {}

  // Call it often. It writes a line when one is due, and starts the statistics' recent errors
  // afresh.
  void update(double now, std::span<Bot> bots, BotStatistics& statistics);
  void finish() { file_.finish(); }

 private:
  RowFile file_;
  std::optional<double> due_;
  PlayTotals before_;
};

}  // namespace switchback
