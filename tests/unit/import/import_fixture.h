// Runs an import in the test's own process, from the words of its command line.
#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include <memory>
#include "common/content/load.h"
#include "common/platform/log.h"
#include "server/tools/import/job/subcommand.h"
#include "tests/support/process/files.h"
#include "tests/support/rig/rig.h"
#include "tests/unit/content/refusal.h"

namespace switchback::importer {

// Returns the job, which has yet to be finished.
inline std::unique_ptr<ImportJob> converted(AddOptions add_options, const ImportOptions& common,
                                            const std::string& options) {
  log::set_level(log::Level::kOff);
  std::vector<std::string> words{"switchback-import"};
  std::istringstream stream(options);
  for (std::string word; stream >> word;) words.push_back(word);
  std::vector<const char*> arguments;
  arguments.reserve(words.size());
  for (const std::string& word : words) arguments.push_back(word.c_str());

  CommandLine line(words.front(), "");
  const Import convert = add_options(line);
  EXPECT_TRUE(line.parse(static_cast<int>(arguments.size()), arguments.data()));
  auto job = std::make_unique<ImportJob>(common);
  convert(*job);
  return job;
}

template <AddOptions Add>
class ImportFixture : public testing::Test {
 protected:
  Level run(const std::string& source, const std::string& options = "") {
    const std::unique_ptr<ImportJob> job = converted(Add, {source, folder.path("out")}, options);
    assumed.clear();
    for (const std::string& one : job->assumptions()) assumed += one + "\n";
    return job->finish_level();
  }

  std::string refusal(const std::string& source, const std::string& options = "") {
    return refusal_of([&] { run(source, options); });
  }

  std::string level_text() const { return read_text(folder.path("out/level.toml")); }

  TemporaryDirectory folder;
  std::string assumed;
};

// The options that a refusal offers.
inline std::vector<std::string> suggestions_in(const std::string& message) {
  std::vector<std::string> found;
  for (std::size_t from = message.find('`'); from != std::string::npos;) {
    const std::size_t to = message.find('`', from + 1);
    found.push_back(message.substr(from + 1, to - from - 1));
    from = message.find('`', to + 1);
  }
  return found;
}

// Rows and columns count from the top left, as in a file.
inline double probe(const Level& level, int row, int column) {
  return level.terrain.vertex(column, level.terrain.rows - 1 - row).z;
}

inline void expect_drives_off(const Level& level) {
  ASSERT_FALSE(level.spawns.empty());
  const SpawnPoint& spawn = level.spawns.front();
  Rig rig(load_vehicle("sedan"), level, {.at = spawn.at, .heading = radians(spawn.heading_deg)});
  rig.run(4, {.throttle = 0.5});
  EXPECT_GT(length(rig.position().xy() - spawn.at), 5);
  EXPECT_GT(rig.up().z, 0.85);
  EXPECT_NEAR(rig.position().z, level.terrain.height_at(rig.position().xy()) + 0.5, 0.4);
}

}  // namespace switchback::importer
