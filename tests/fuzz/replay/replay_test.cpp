// The fuzz targets without libFuzzer, on their seeds and on all that they have ever found.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "tests/fuzz/support/target.h"
#include "tests/support/process/files.h"

namespace switchback::fuzz {

void PrintTo(const Target& target, std::ostream* out) { *out << target.name; }

namespace {

namespace fs = std::filesystem;

class Fuzz : public testing::TestWithParam<Target> {};

// A seed that is refused would leave the fuzzer at the parser's door.
TEST_P(Fuzz, EveryParserHasSeedsAndAcceptsThem) {
  std::set<char> letters;
  for (const Bytes& seed : GetParam().seeds()) {
    letters.insert(static_cast<char>(seed[0]));
    EXPECT_TRUE(GetParam().run(seed)) << seed[0] << ", " << seed.size() << " bytes";
  }
  EXPECT_EQ(letters.size(), GetParam().parsers.size());
}

TEST_P(Fuzz, NoSavedFindingBreaksAPromise) {
  const fs::path folder = fs::path(source_path("tests/fuzz/findings")) / GetParam().name;
  if (!fs::exists(folder)) GTEST_SKIP() << "this target has no saved finding";
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    EXPECT_NO_THROW(GetParam().run(copy_of(read_text(file.path())))) << file.path();
  }
}

INSTANTIATE_TEST_SUITE_P(, Fuzz,
                         testing::Values(packets_target(), handshake_target(), content_target(),
                                         recordings_target(), csv_target(), status_target()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace switchback::fuzz
