// The catalogs against each other, the sources and the fonts.
#include <gtest/gtest.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <filesystem>
#include <set>

#include "client/desktop/text/catalog.h"
#include "client/desktop/ui/fonts.h"
#include "client/desktop/ui/theme.h"
#include "common/content/text/text_file.h"
#include "tests/support/process/files.h"

namespace switchback::desktop {
namespace {

constexpr std::array kLanguages{Language::kEnglish, Language::kTraditionalChinese};

// What stands between each `open` and the next `close`.
std::multiset<std::string> enclosed(std::string_view text, std::string_view open, char close) {
  std::multiset<std::string> found;
  for (std::size_t at = text.find(open); at != std::string_view::npos; at = text.find(open, at)) {
    at += open.size();
    found.emplace(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

std::string sources_in(std::initializer_list<const char*> folders) {
  std::string text;
  for (const char* folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      if (entry.path().extension() == ".cpp" || entry.path().extension() == ".h") {
        text += read_file(entry.path(), kMebibyte);
      }
    }
  }
  return text;
}

std::set<std::string> keys_of(const Catalog& catalog) {
  std::set<std::string> keys;
  for (const auto& [key, text] : catalog.texts()) keys.insert(key);
  return keys;
}

TEST(Languages, ChineseHasEveryKeyOfEnglishWithTheSameBlanks) {
  const Catalog english;
  const Catalog chinese(Language::kTraditionalChinese);
  ASSERT_EQ(keys_of(chinese), keys_of(english));
  for (const auto& [key, text] : chinese.texts()) {
    // A server's remark may have a blank for an English plural.
    if (key == "remote.full_at") continue;
    EXPECT_EQ(enclosed(text, "{", '}'), enclosed(english.texts().at(key), "{", '}')) << key;
  }
}

TEST(Languages, TheSourcesUseEveryKeyAndNoOther) {
  const std::string sources = sources_in({"client/desktop"});
  const Catalog english;
  std::set<std::string> areas;
  for (const auto& [key, text] : english.texts()) {
    if (key.starts_with("remote.")) continue;
    areas.insert(key.substr(0, key.find('.') + 1));
    EXPECT_NE(sources.find('"' + key + '"'), std::string::npos) << key << " is not used";
  }
  std::multiset<std::string> used = enclosed(sources, "::tr(\"", '"');
  used.merge(enclosed(sources, " tr(\"", '"'));
  for (const std::string& area : areas) {
    for (const std::string& rest : enclosed(sources, '"' + area, '"')) {
      if (rest != "toml" && rest != "h") used.insert(area + rest);
    }
  }
  for (const std::string& key : used) EXPECT_TRUE(english.has(key)) << key << " is missing";
}

TEST(Languages, EachRemarkIsStillWhatAServerOrTheReplicaSays) {
  const std::string sources = sources_in({"server", "client/replica", "common/net", "common/ai"});
  const Catalog english;
  for (const auto& [key, text] : english.texts()) {
    if (!key.starts_with("remote.")) continue;
    const std::string start = text.substr(0, std::min<std::size_t>(text.find_first_of("{\""), 40));
    EXPECT_NE(sources.find(start), std::string::npos) << key;
  }
}

TEST(Languages, TheFontsHaveAGlyphForEveryCharacter) {
  ImGui::CreateContext();
  ui::Fonts fonts;
  for (const Language language : kLanguages) {
    const Catalog catalog(language);
    fonts.refresh(1, catalog, 0);
    for (const auto& [key, text] : catalog.texts()) {
      for (const char* at = text.c_str(); *at != 0;) {
        unsigned code = 0;
        at += ImTextCharFromUtf8(&code, at, nullptr);
        const ImFont& font = *ui::font(ui::Font::kBody);
        EXPECT_TRUE(code == '\n' || font.FindGlyphNoFallback(static_cast<ImWchar>(code)) != nullptr)
            << key << " has U+" << std::hex << code;
      }
    }
  }
  ImGui::DestroyContext();
}

TEST(Languages, EachChineseCatalogSaysThatAModelTranslatedIt) {
  for (const auto& entry :
       std::filesystem::directory_iterator(source_path("common/assets/translations/zh-Hant"))) {
    EXPECT_NE(read_file(entry.path(), kMebibyte).find("model-translated"), std::string::npos)
        << entry.path();
  }
}

TEST(Languages, AServersRemarkIsTranslatedWithTheReasonsWithinIt) {
  const Catalog chinese(Language::kTraditionalChinese);
  EXPECT_EQ(
      chinese.relay("your vehicle cannot come: the vehicle is far from any ground that it can "
                    "drive on"),
      "你的載具無法前來：載具附近沒有可行駛的地面");
  EXPECT_EQ(chinese.relay("some {0} other words"), "some {0} other words");
}

}  // namespace
}  // namespace switchback::desktop
