#include "server/tools/lab/input_script.h"

#include <gmock/gmock.h>

#include "tests/unit/content/refusal.h"

namespace switchback {
namespace {

TEST(InputScript, EveryWayOfSavingGivesTheSameInputs) {
  for (const char* text : {
           "time_s,throttle,handbrake\n0.5,0.25,0\n2,-1,1\n",
           "\xef\xbb\xbftime_s,throttle,handbrake\r\n0.5,0.25,0\r\n\r\n2.0,-1.0,1.0",
           "sep=;\ntime_s;throttle;handbrake\n0,5;0,25;0\n;;\n2,000;-1;1;\n",
           "Launch, 2 laps; dry\n\nTime (s)\tThrottle\tHANDBRAKE\n0,5\t25%\tFALSE\n2\t−1\tTRUE\n",
           "\"time_s\", \"throttle\", \"handbrake\"\n\"0,5\", \"0,25\", \"0\"\n\"2\",\"-1\",\"1\"",
           ",handbrake,note,time_s,throttle\n0,0,\"go, \"\"gently\"\"\n\",.5,+2.5e-1\n1,1,,2,-1\n",
           "time_s,throttle,handbrake,Remarks\n#0,1,0\n0.5,0.25,0,go\n2,-1,1\n",
           "time_s | throttle | handbrake\n0.5 | 0.25 | 0\n# now stop\n2 | -1 | 1\n",
           "time_s  throttle handbrake\n  0.5   0.25  0\n  2    -1     1\n",
       }) {
    const InputScript script(text, "in.csv");
    EXPECT_EQ(script.at(0.49), Input{}) << text;
    EXPECT_EQ(script.at(0.5), Input{.throttle = 0.25}) << text;
    EXPECT_EQ(script.at(1.99), Input{.throttle = 0.25}) << text;
    EXPECT_EQ(script.at(2), (Input{.throttle = -1, .handbrake = true})) << text;
  }
}

TEST(InputScript, ARowOfUnitsUnderTheHeaderIsPassedOver) {
  for (const std::string units : {"s,%,-", "[s],[0..1],[-1..1]", "sec,1,1", ",percent,"}) {
    EXPECT_EQ(InputScript("time_s,throttle,steer\n" + units + "\n0,1,0\n", "in.csv").at(0).throttle,
              1);
  }
  for (const std::string typo : {"O,0.5,0", "0,full,left", "0s,on,off"})
    EXPECT_THROW(InputScript("time_s,throttle,steer\n" + typo + "\n1,1,0\n", "in.csv"), InputError);
}

TEST(InputScript, EachRowWithAOnePressesAButtonOnce) {
  const InputScript script("time_s,Shift Up,reset,clutch\n0,1,,1\n1,1,0,0\n2,0,1,0.5\n", "in.csv");
  EXPECT_EQ(script.at(0.9), (Input{.clutch = 1, .shift_up = 1}));
  EXPECT_EQ(script.at(9), (Input{.clutch = 0.5, .shift_up = 2, .reset = 1}));
}

TEST(InputScript, ARoundedTimeIsThatOfItsTick) {
  EXPECT_EQ(InputScript("time_s,brake\n0.016667,1\n", "in.csv").at(1.0 / 60).brake, 1);
}

TEST(InputScript, AMistakeGetsItsLineColumnAndReason) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"0,1\n", ": needs a header row with the column time_s"},
           {"time_s,throtle\n0,1", ":1: \"throtle\": unknown column; did you mean \"throttle\"?"},
           {"time_s,steer,Steer\n0,1,1", ":1: steer: two columns have this name"},
           {"time_s,brake\n\n0,-1", ":3: brake: must be from 0 to 1, not -1"},
           {"time_s,brake\n0,nan", ":2: brake: must be a number, not \"nan\""},
           {"time_s,brake\n#DIV/0!,1", ":2: time_s: must be a number, not \"#DIV/0!\""},
           {"time_s,gas\n0,1", ":1: \"gas\": unknown column; the choices are"},
           {"time_s,brake\n0,", ":2: brake: is empty"},
           {"time_s,handbrake\n0,0.5", ":2: handbrake: must be 0 or 1"},
           {"time_s,brake\n2,0\n1,0", ":3: time_s: goes back from 2 to 1"},
           {"time_s,brake\n0,5,0,5", ":2: has 4 cells and the header has 2"},
           {"time_s,brake\n\"1,200\",0.5", ":2: time_s: \"1,200\" could be 1.2 or 1200"},
           {"time_s;brake\n1.200;0,5", ":2: time_s: \"1.200\" could be 1.2 or 1200"},
           {"time_s,brake\n0,1\n1,\"0\n2,1", ":3: a quote opens here"},
           {"PK\x03\x04", ": is a spreadsheet"}}) {
    const std::string_view bytes = text;
    EXPECT_THAT(refusal_of([&] { return InputScript(bytes, "in.csv"); }),
                testing::StartsWith(std::string("in.csv") + message));
  }
}

}  // namespace
}  // namespace switchback
