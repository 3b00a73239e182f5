// The real programs, given files that never end or never begin.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <list>

#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

class Limits : public testing::Test {
 protected:
  // All at once, since some wait. Each must exit with 2, and name the file.
  void expect_refused_everywhere(const std::string& file) const {
    const Words server{"--bind",    "127.0.0.1", "--port",      "0",
                       "--seconds", "0",         "--state-dir", folder.path()};
    const Words drive{"drive", "--vehicle", "sedan", "--seconds", "1", "--out", folder.path("out")};
    const std::string level = folder.write(
        "level.toml",
        "format = 1\n[terrain]\nsize_m = [64, 64]\nheight_range_m = [0, 9]\nheightmap = \"" + file +
            "\"\n");
    std::list<Process> readers;
    const auto start = [&](const char* program, Words words, const Words& more) {
      words.insert(words.end(), more.begin(), more.end());
      readers.emplace_back(program, words);
    };
    for (const char* flag : {"--config", "--level", "--vehicle", "--admin-token-file"}) {
      start("switchback-server", server, {flag, file});
    }
    start("switchback-lab", drive, {"--level", level});
    start("switchback-lab", drive, {"--level", "proving-ground", "--inputs", file});
    start("switchback-lab", {"replay", file}, {});
    for (Process& reader : readers) {
      EXPECT_EQ(reader.wait(), 2) << reader.errors();
      EXPECT_THAT(reader.errors(), HasSubstr(file));
    }
  }

  std::string make_pipe() const {
    EXPECT_EQ(mkfifo(folder.path("pipe").c_str(), S_IRWXU), 0);
    return folder.path("pipe");
  }

  TemporaryDirectory folder;
};

TEST_F(Limits, AnEndlessFileIsRefused) { expect_refused_everywhere("/dev/zero"); }

TEST_F(Limits, APipeThatNothingWritesToIsRefused) { expect_refused_everywhere(make_pipe()); }

TEST_F(Limits, ASmallFileOfTooManyPartsIsRefused) {
  std::string rows = "time_s,steer\n";
  for (int i = 0; i < 50; ++i) rows += "0,0" + std::string(100'000, ',') + "\n";
  const std::string cells = folder.write("cells.csv", rows);
  const ProcessResult drive = run_to_end(
      "switchback-lab", {"drive", "--vehicle", "sedan", "--level", "proving-ground", "--seconds",
                         "1", "--out", folder.path("out"), "--inputs", cells});
  EXPECT_EQ(drive.status, 2);
  EXPECT_THAT(drive.errors, HasSubstr("cells.csv: is over the limit of 5000000 cells"));

  std::string nodes = R"({"asset": {"version": "2.0"}, "nodes": [)";
  for (int i = 0; i < 500'000; ++i) nodes += "{},";
  folder.write("nodes.gltf", nodes + "{}]}");
  const std::string crate = read_text(source_path("common/assets/vehicles/crate.toml"));
  const ProcessResult check = run_to_end(
      "switchback-lab", {"check", folder.write("a.toml", crate + "[model]\nfile = 'nodes.gltf'")});
  EXPECT_EQ(check.status, 2);
  EXPECT_THAT(check.output + check.errors, HasSubstr("too many nodes, meshes and materials"));
}

TEST_F(Limits, APipeWithASlowWriterIsRead) {
  const std::string pipe = make_pipe();
  Process writer("sh", {"-c", R"(exec >"$1"; sleep 3; cat "$2")", "sh", pipe,
                        source_path("common/assets/vehicles/crate.toml")});
  const ProcessResult lab = run_to_end("switchback-lab", {"check", pipe});
  EXPECT_EQ(lab.status, 0) << lab.errors;
}

}  // namespace
}  // namespace switchback
