// The catalogs against each other, the sources and the fonts.
#include <gtest/gtest.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <filesystem>
#include <set>

#include "client/desktop/input/action.h"
#include "client/desktop/text/catalog.h"
#include "client/desktop/text/server_text.h"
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
  for (const auto& [key, text] : catalog.texts()) {
    if (!key.starts_with("remote.")) keys.insert(key);
  }
  return keys;
}

TEST(Languages, ChineseHasEveryKeyOfEnglishWithTheSameBlanks) {
  const Catalog english;
  const Catalog chinese(Language::kTraditionalChinese);
  ASSERT_EQ(keys_of(chinese), keys_of(english));
  for (const auto& [key, text] : english.texts()) {
    EXPECT_EQ(enclosed(text, "{", '}'), enclosed(chinese.texts().at(key), "{", '}')) << key;
  }
}

TEST(Languages, TheSourcesUseEveryKeyAndNoOther) {
  const std::string sources = sources_in({"client/desktop"});
  const Catalog english;
  std::set<std::string> areas;
  for (const auto& [key, text] : english.texts()) {
    areas.insert(key.substr(0, key.find('.') + 1));
    // The keys of actions and of shipped things are made from their names.
    const std::string table = '"' + key.substr(0, key.rfind('.') + 1);
    const bool is_made =
        table == "\"controls.action." || sources.find(table + '"') != std::string::npos;
    EXPECT_TRUE(is_made || sources.find('"' + key + '"') != std::string::npos)
        << key << " is not used";
  }
  std::multiset<std::string> used = enclosed(sources, "::tr(\"", '"');
  used.merge(enclosed(sources, " tr(\"", '"'));
  std::erase_if(used, [](const std::string& key) { return key.ends_with('.'); });
  for (const std::string& area : areas) {
    for (const std::string& rest : enclosed(sources, '"' + area, '"')) {
      if (rest != "toml" && rest != "h" && !rest.ends_with('.') && !rest.ends_with("{}"))
        used.insert(area + rest);
    }
  }
  for (const std::string_view action : enum_names(Action{}))
    used.insert("controls.action." + std::string(action));
  for (const std::string& key : used) EXPECT_TRUE(english.has(key)) << key << " is missing";
}

TEST(Languages, ChineseHasEveryErrorCodeWithTheSameBlanks) {
  const Catalog chinese(Language::kTraditionalChinese);
  for (int number = 1; number < static_cast<int>(ErrorCode::kCount); ++number) {
    const auto code = static_cast<ErrorCode>(number);
    const std::string key = catalog_key(code);
    ASSERT_TRUE(chinese.has(key)) << key;
    EXPECT_EQ(enclosed(chinese.texts().at(key), "{", '}'),
              enclosed(english_pattern(code), "{", '}'))
        << key;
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

TEST(Languages, AServersReasonIsTranslatedWithItsContext) {
  const Catalog chinese(Language::kTraditionalChinese);
  EXPECT_EQ(
      reason_text(chinese, Reason(ErrorCode::kNoGroundAtStart).in_context(ErrorCode::kCannotCome)),
      "你的載具無法前來：載具附近沒有可行駛的地面");
  EXPECT_EQ(reason_text(chinese, "some {0} other words"), "some {0} other words");
}

}  // namespace
}  // namespace switchback::desktop
