#include "common/text/text_decoder.h"

#include <gmock/gmock.h>

#include <string>

#include "tests/unit/content/refusal.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

std::string copies_of(const std::string& piece, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += piece;
  return text;
}

TEST(TextDecoder, OneAccentAmongEnglishWordsIsReadInEitherEncoding) {
  const std::string start = "# This is the car that we use for the first of the races.\nname = ";
  EXPECT_EQ(decode_text(start + "'Café'", "f"), start + "'Café'");
  EXPECT_EQ(decode_text(start + "'Caf\xe9'", "f"), start + "'Café'");
}

TEST(TextDecoder, ShortTextsAndWindows1252sOwnCharactersAreRead) {
  EXPECT_EQ(decode_text("", "f"), "");
  EXPECT_EQ(decode_text("a", "f"), "a");
  EXPECT_EQ(decode_text("Caf\xe9", "f"), "Café");
  EXPECT_EQ(decode_text("\xef\xbb\xbf", "f"), "");
  EXPECT_EQ(decode_text("\x80 \x93x\x94\x1a", "f"), "€ “x”");
}

// The copies have odd lengths, so slices would end at every place in them.
TEST(TextDecoder, NoCharacterOrLineEndOfALargeFileIsSplit) {
  constexpr int kCopies = 300'000;
  const std::string expected = copies_of("é😀ab\n", kCopies);
  EXPECT_TRUE(decode_text(copies_of("é😀ab\r", kCopies), "f") == expected);
  const std::string utf16 = "\xe9\0\x3d\xd8\0\xde\x61\0\x62\0\r\0\n\0"s;
  EXPECT_TRUE(decode_text("\xff\xfe" + copies_of(utf16, kCopies), "f") == expected);
  const std::string ascii = copies_of("1,2\n", kCopies);
  EXPECT_TRUE(decode_text(copies_of("1,2\r\n", kCopies) + "\xb0", "f") == ascii + "°");
}

TEST(TextDecoder, WhatIsNotTextIsRefusedWithItsCause) {
  const auto refusal = [](const std::string& bytes) {
    return refusal_of([&] { decode_text(bytes, "f"); });
  };
  EXPECT_THAT(refusal("PK\x03\x04"), HasSubstr("f: is a spreadsheet"));
  EXPECT_THAT(refusal("x\0=\0y\0"s), HasSubstr("UTF-16 with no byte order mark"));
  EXPECT_THAT(refusal("\0x\0=\0y"s), HasSubstr("UTF-16 with no byte order mark"));
  EXPECT_THAT(refusal("a\x81"), HasSubstr("save it as UTF-8"));  // unassigned in Windows-1252
  EXPECT_THAT(refusal("\xff\xfe\0\xd8x\0"s), HasSubstr("save it as UTF-8"));  // half a pair
  EXPECT_THAT(refusal(copies_of("\x80", 2'000'000)), HasSubstr("is not text"));
}

}  // namespace
}  // namespace switchback
