// The menu's modes come from the server program.
#include <gmock/gmock.h>

#include <filesystem>

#include "client/desktop/menu/menu_pages.h"
#include "client/desktop/ui/ui_context.h"
#include "tests/e2e/control/in_process.h"

namespace switchback::desktop {
namespace {

// Stands in for a server program with modes that the client has never heard of.
std::vector<ListedMode> listed_by_a_script(const std::string& json) {
  const TemporaryDirectory folder;
  const std::string script = folder.write("server", "#!/bin/sh\necho '" + json + "'\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  return list_modes(script);
}

using ModeList = InProcess;

TEST_F(ModeList, IsEmptyIfTheProgramIsMissingOrSaysSomethingElse) {
  EXPECT_TRUE(list_modes(TemporaryDirectory().path("switchback-server")).empty());
  EXPECT_TRUE(listed_by_a_script("unknown flag").empty());
  EXPECT_TRUE(listed_by_a_script(R"({"modes": [{"name": 3}]})").empty());
  EXPECT_EQ(find_mode({}, "polo").title(Language::kEnglish), "polo");
}

TEST_F(ModeList, HostPageOffersAListedModeWithItsDefaultsAndSettings) {
  const Window window(Size{320, 180});
  const ui::UiContext ui_context(window, Language::kEnglish);
  Settings settings{.language = Language::kTraditionalChinese};
  Form form;
  Library library(std::nullopt);
  MenuPages pages(settings, form, {}, library, listed_by_a_script(R"({
    "format": 1, "modes": [
    {"name": "roam", "titles": {"en": "Roam"}, "level": "", "vehicle": "", "max_ai": null,
     "options": [], "only_vehicles": [], "needs_course": false, "descriptions": {}},
    {"name": "polo", "titles": {"en": "Polo", "zh-Hant": "馬球"}, "level": "circuit",
     "vehicle": "truck", "max_ai": 2, "only_vehicles": [], "needs_course": false,
     "descriptions": {},
     "options": [{"name": "goals", "titles": {"en": "Goals"}, "default": "3", "choices": [],
                  "min": 1, "max": 9},
                 {"name": "ball", "titles": {}, "default": "big", "choices": ["big", "small"],
                  "min": 0, "max": 0}]}]})"));
  const auto row = [&](const std::string& label) {
    const std::vector<FormRow> rows = pages.current().rows;
    return rows.at(
        static_cast<std::size_t>(std::ranges::find(rows, label, &FormRow::label) - rows.begin()));
  };
  row("Host a game").accept();
  EXPECT_EQ(row("Mode").value, "Roam");
  row("Start").accept();
  EXPECT_EQ(settings.host.mode, "roam");
  row("Mode").step(1);
  EXPECT_EQ(row("Mode").value, "馬球");
  EXPECT_EQ(settings.host, (HostSettings{.level = "circuit", .mode = "polo"}));
  EXPECT_EQ(settings.vehicle, "truck");
  EXPECT_EQ(row("Goals").value, "3");
  row("Goals").step(1);
  row("Goals").step(1);
  row("ball").step(1);
  EXPECT_EQ(row("ball").value, "small");
  row("Start").accept();
  EXPECT_THAT(pages.take_requests().target.value().server_flags,
              testing::IsSupersetOf({"--ball=small", "--goals=5", "--ai=2"}));

  row("Mode").step(1);
  row("Start").accept();
  EXPECT_THAT(pages.take_requests().target.value().server_flags,
              testing::Each(testing::StartsWith("--ai")));
}

TEST_F(ModeList, TheRealServerListsEachModeInEveryLanguage) {
  const std::vector<ListedMode> modes = list_modes(program_path("switchback-server"));
  EXPECT_EQ(find_mode(modes, "").name, "free");
  EXPECT_EQ(find_mode(modes, "derby").vehicle, "banger");
  for (const ListedMode& mode : modes)
    EXPECT_NE(mode.title(Language::kEnglish), mode.title(Language::kTraditionalChinese));
}

}  // namespace
}  // namespace switchback::desktop
