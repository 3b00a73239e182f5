// docs/internals/protocol.md against the code: its tables against the field lists, and its examples
// against real bytes. When an example changes, so must kProtocolVersion.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "proto/messages/messages.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"
#include "tests/net/fixtures.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

const std::string& page() {
  static const std::string text = read_text(source_path("docs/internals/protocol.md"));
  return text;
}

// The digits of the block that opens with "```hex NAME".
std::string example(const std::string& name) {
  const std::string opening = "```hex " + name + "\n";
  const std::size_t start = page().find(opening);
  if (start == std::string::npos) return "no such example";
  const std::size_t first = start + opening.size();
  std::string digits = page().substr(first, page().find("```", first) - first);
  std::erase_if(digits, [](char each) { return each == ' ' || each == '\n'; });
  return digits;
}

template <class T>
std::string field_names(T value) {
  std::string names;
  auto archive = [&](const auto&... fields) {
    ((names += (names.empty() ? "`" : ", `") + std::string(fields.name) + "`"), ...);
  };
  value.serialize(archive);
  return names.empty() ? "none" : names;
}

template <class... Messages>
void expect_rows(const std::variant<Messages...>& /*tag*/,
                 const std::array<std::string, sizeof...(Messages)>& names) {
  const std::array fields{field_names(Messages())...};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string row =
        "| " + std::to_string(i) + " | `" + names[i] + "` | " + fields[i] + " |";
    EXPECT_NE(page().find(row), std::string::npos) << row;
  }
}

TEST(ProtocolPage, ListsEveryMessageWithItsNumberAndFields) {
  expect_rows(ClientMessage(),
              {"Hello", "Fetch", "Say", "Watch", "Goodbye", "MoveCamera", "ChangeSeat",
               "CallVehicle", "ShowToken", "Tune", "AskAiDebugDraw", "AskVehicleFile",
               "ModeMessage", "ChangeVehicle", "ChoosePaint", "Restart", "Pause", "SimulateAll"});
  expect_rows(ServerMessage(),
              {"ProtocolMismatch", "Welcome", "Chunk", "NewModel", "Command", "Roster", "Chat",
               "Events", "Refusal", "Dismissal", "ServerNotice", "ValueChanges", "TuningReply",
               "AiDebugDraw", "VehicleFilePath", "Pause"});
  for (const std::string& text :
       {field_names(Input()), field_names(ExactPart()), field_names(SeatAssignment()),
        "version " + std::to_string(kProtocolVersion) + " "}) {
    EXPECT_NE(page().find(text), std::string::npos) << text;
  }
}

TEST(ProtocolPage, ShowsTheRealBytesOfMessages) {
  EXPECT_EQ(example("hello"), to_hex(encode_message(Hello{.physics = 1, .name = "Red"})));
  EXPECT_EQ(example("mismatch"), to_hex(encode_message(ProtocolMismatch{"full"})));
  EXPECT_EQ(example("command"),
            to_hex(encode_message(Command{1000, ReplaceModel{ModelId{0}, ModelId{1}}})));
}

TEST(ProtocolPage, ShowsTheRealBytesOfAnInputPacket) {
  InputPacket packet{{900, 0b1011}, 1000};
  for (const float steer : {0.0F, 2.0F, 5.0F}) {
    packet.inputs.push_back({.throttle = 1, .steer = steer / 512});
  }
  BitWriter bits;
  write_input_packet(bits, packet);
  EXPECT_EQ(example("input"), to_hex(bits.bytes()));
}

TEST(ProtocolPage, ShowsTheRealBytesOfSnapshots) {
  WheeledState wheeled{.powertrain = {.engine_speed = 300, .gear = 3}};
  for (int wheel = 0; wheel < 4; ++wheel) wheeled.wheels.push_back({.spin = 60});
  VehicleState car{.id = VehicleId{2},
                   .body = {.position = {10, 0, 0.5}, .velocity = {20, 0, 0}},
                   .kind = wheeled};
  QuantizedState first;
  quantize(car, first);
  car.body.position.x += 1;
  QuantizedState second;
  quantize(car, second);
  BitWriter bits;
  Bytes exact;
  encode_exact_part({.focus = car.id}, bits, exact);

  SnapshotWriter full(bits, {900, 1000, InputTiming{1003, 2.5, 3}});
  full.write_exact(exact, {}, 0);
  full.write_removals({});
  ASSERT_TRUE(add_update(full, first));
  EXPECT_EQ(example("snapshot"), to_hex(full.finish()));

  SnapshotWriter delta(bits, {901, 1003});
  delta.write_exact(exact, exact, 900);
  delta.write_removals({});
  ASSERT_TRUE(add_update(delta, second, {&first, 3.0 / 60}, {900, 0}));
  EXPECT_EQ(example("delta"), to_hex(delta.finish()));
}

}  // namespace
}  // namespace switchback
