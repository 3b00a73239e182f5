// Plain values, their bytes, and their changes.
#include <gtest/gtest.h>

#include <cmath>

#include "common/core/random.h"
#include "proto/values/game_values.h"
#include "proto/values/hud.h"
#include "proto/values/value_coding.h"

namespace switchback {
namespace {

using Table = Value::Table;

Value random_value(Random& random, int depth = 0) {
  switch (random.below(depth < 3 ? 8 : 5)) {
    case 0:
      return random.below(2) == 0;
    case 1:
      return static_cast<int>(random.below(2000)) - 1000;
    case 2:
      return random.between(-1e9, 1e9);
    case 3:
      return std::string(random.below(5), 'x');
    case 4:
      return Vec3{random.between(-1, 1), 2, 3};
    case 5:
      return Value::List{random_value(random, depth + 1), {}};
    default:
      Table table;
      for (std::uint64_t left = random.below(4); left > 0; --left)
        table[std::to_string(random.below(4))] = random_value(random, depth + 1);
      return table;
  }
}

// From the examples in appendix A of RFC 7396.
TEST(Value, MergesAsJsonMergePatchDoes) {
  const auto merged = [](Value value, const Value& patch) {
    value.merge(patch);
    return value;
  };
  EXPECT_EQ(merged(Table{{"a", "b"}}, Table{{"b", "c"}}), Value(Table{{"a", "b"}, {"b", "c"}}));
  EXPECT_EQ(merged(Table{{"a", "b"}, {"b", "c"}}, Table{{"a", {}}}), Value(Table{{"b", "c"}}));
  EXPECT_EQ(merged(Table{{"a", Table{{"b", "c"}}}}, Table{{"a", Table{{"b", "d"}, {"c", {}}}}}),
            Value(Table{{"a", Table{{"b", "d"}}}}));
  EXPECT_EQ(merged(Value::List{1, 2}, Table{{"a", "b"}, {"c", {}}}), Value(Table{{"a", "b"}}));
  EXPECT_EQ(merged(Table{{"a", "foo"}}, {}), Value());
}

TEST(Value, ReadsBackFromItsBytesAndFromNoPartOfThem) {
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Value value = random_value(random);
    const Bytes bytes = encode_value(value);
    EXPECT_EQ(decode_value(bytes), value);
    EXPECT_FALSE(decode_value(ByteView(bytes).first(bytes.size() - 1)));
  }
  EXPECT_EQ(decode_value(encode_value(std::nan(""))), Value(0));
}

TEST(Value, IsRefusedPastItsDepth) {
  Value value = 1;
  for (int depth = 0; depth < kMaxValueDepth; ++depth) value = Value::List{value, 0};
  EXPECT_TRUE(decode_value(encode_value(value)));
  EXPECT_FALSE(decode_value(encode_value(Value::List{value, 0})));
}

TEST(Value, GivesAStructThatKeepsItsRulesWhateverItHolds) {
  const auto gauge = from_value<hud::Gauge>(
      Table{{"vehicle", -3}, {"percent", 1e30}, {"color", "mauve"}, {"alarm", "alert"}});
  EXPECT_EQ(gauge.vehicle, kNoVehicle);
  EXPECT_EQ(gauge.percent, 100);
  EXPECT_EQ(gauge.color, hud::Color::kPlain);
  EXPECT_EQ(gauge.alarm, hud::Alarm::kAlert);
  EXPECT_EQ(to_value(gauge), Value(Table{{"percent", 100}, {"alarm", "alert"}}));
}

struct Pitch {
  Vec2 size{10, 10};

  void serialize(auto& ar) { ar(field("size", size)); }
};

TEST(Value, KeepsANestedStructWhoseOwnerGivesItAnotherDefault) {
  for (const Vec2 size : {Vec2{10, 10}, Vec2{0, 5}, Vec2{0, 0}})
    EXPECT_EQ(from_value<Pitch>(to_value(Pitch{size})).size, size);
}

TEST(GameValues, ACopyFollowsAnyChanges) {
  Random random(2);
  GameValues values;
  GameValues copy;
  for (int round = 0; round < 500; ++round) {
    for (int i = 0; i < 3; ++i) {
      const ValueOwner owner = of_player(static_cast<std::uint32_t>(random.below(2)));
      if (random.below(6) == 0) values.erase(owner);
      if (random.below(50) == 0) values.clear();
      const auto audience = static_cast<Audience>(random.below(3));
      const Value value = random_value(random);
      values.set(owner, std::to_string(random.below(3)), value, audience);
    }
    for (const auto& [change, audience] : values.take_changes()) ASSERT_TRUE(copy.apply(change));
    const auto entries = values.list(ValueScope::kPlayer);
    ASSERT_EQ(copy.list(ValueScope::kPlayer).size(), entries.size());
    for (const GameValues::Entry& entry : entries)
      ASSERT_EQ(copy.get(entry.owner, entry.name), entry.value);
  }
}

TEST(GameValues, OnlyTheMembersThatChangedAreSent) {
  GameValues values;
  values.put(kOfWorld, hud::Row{1, "Ada"});
  values.take_changes();
  values.erase(kOfWorld);
  values.put(kOfWorld, hud::Row{1, "Ada"});
  EXPECT_TRUE(values.take_changes().empty());
  values.put(kOfWorld, hud::Row{2, "Ada"});
  EXPECT_EQ(decode_value(values.take_changes().at(0).change.patch), Value(Table{{"position", 2}}));
}

TEST(GameValues, ACopyRefusesToGrowPastItsLimits) {
  const std::string text(kMaxValueSize / 2, 'x');
  GameValues copy;
  EXPECT_TRUE(copy.apply({kOfWorld, "one", encode_value(Table{{"a", text}})}));
  EXPECT_FALSE(copy.apply({kOfWorld, "one", encode_value(Table{{"b", text}})}));
  EXPECT_TRUE(copy.get(kOfWorld, "one")["b"].is_null());
  std::uint32_t count = 0;
  while (copy.apply({of_player(count), "", encode_value(text)})) ++count;
  EXPECT_NEAR(count, static_cast<double>(kMaxValuesSize) / static_cast<double>(text.size()), 4);
}

}  // namespace
}  // namespace switchback
