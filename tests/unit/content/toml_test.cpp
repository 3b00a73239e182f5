#include <gmock/gmock.h>

#include <string>

#include "common/content/load.h"
#include "common/content/toml/toml_node.h"
#include "tests/unit/content/refusal.h"

namespace switchback {
namespace {

using testing::HasSubstr;

std::string level_refusal(const std::string& text) {
  return refusal_of([&] { parse_level(text, "f"); });
}

TEST(Toml, AForeignFileIsToldItsLinesAndOurKeysOnly) {
  EXPECT_EQ(level_refusal("\nhunter2"),
            "f:2: is not valid TOML; expected key = value, with text in straight quotes");
  EXPECT_THAT(level_refusal("name = 5\nnmae = 'x'\nsurface.hunter2.friction = 99"),
              testing::MatchesRegex("f:1: format: is missing; begin the file with format = 1\n"
                                    "f:1: name: must be text in quotes\n"
                                    "f:1: terrain: is missing\n"
                                    "f:2: unknown key; did you mean \"name\"\\?\n"
                                    "f:3: surface: must be from 0 to 5"));
}

TEST(Toml, OurOwnFileIsQuotedHoweverItsKeysAreWritten) {
  for (const std::string start :
       {"format = 1\n[terrain]", "  format=1 # ours\r\n[ terrain ]", "'format' = +1\n[\"terrain\"]",
        "format = 1\nterrain.seed = 1", "format = 1\n[terain]\nsize_m = [9, 9]"}) {
    EXPECT_THAT(level_refusal(start + "\nsurface = grass"), HasSubstr("\"surface = grass\""));
  }
}

TEST(Toml, WhatIsInTextsAndCommentsCountsTowardNoLimit) {
  const std::string dots(2000, '.');
  const TomlNode root =
      parse_toml("# it's " + dots + "\na = \"\\\"" + dots + "\"\nb = '''\n" + dots +
                     "''''\nc = \"\"\"\"\\\"\"\"\n" + dots + "\"\"\"\n'" + dots + "' = 1.5",
                 "f");
  EXPECT_EQ(root.size, 4U);
}

TEST(Toml, NoKindOfTextHidesWhatFollowsItFromTheLimits) {
  for (const std::string text : {R"("")", R"('\')", R"("\\")", R"("#")", R"("'")", R"("""a"""")",
                                 R"('''a''''')", R"("""\"""")", "[ # \"\n]"}) {
    const std::string start = "x = { y = " + text + ", a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a";
    EXPECT_EQ(refusal_of([&] { parse_toml(start + " = 1 }", "f"); }), "accepted") << text;
    EXPECT_THAT(refusal_of([&] { parse_toml(start + ".a = 1 }", "f"); }),
                HasSubstr("is nested too deeply"))
        << text;
  }
}

}  // namespace
}  // namespace switchback
