// A folder for a store, and things to put in it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/core/error.h"
#include "server/ops/store/sqlite.h"
#include "server/ops/store/store.h"
#include "tests/support/process/process.h"

namespace switchback {

using testing::HasSubstr;
using testing::ThrowsMessage;

inline PublicKey filled_key(std::uint8_t byte) {
  PublicKey key{};
  key.fill(byte);
  return key;
}

inline Ban ban_of(std::uint32_t host) { return {host, "ramming", "", 1000}; }

inline BestLap lap_of(std::int64_t milliseconds, std::uint8_t vehicle = 2) {
  return {filled_key(1), filled_key(vehicle), "Circuit",    "Sedan",
          "Zoë",         filled_key(7),       milliseconds, 1200};
}

// Laps are judged in order, so all those before the one that is waited for have been.
inline std::vector<BestLap> wait_for_stored_lap(Store& store, const BestLap& last) {
  std::vector<BestLap> laps;
  wait_until([&] {
    for (const BestLap& lap : store.take_stored_laps()) laps.push_back(lap);
    return !laps.empty() && laps.back() == last;
  });
  return laps;
}

class StoreFile : public testing::Test {
 protected:
  sqlite::Connection connect() const {
    return {file, [](double) { return true; }};
  }
  void make(const std::string& sql) const {
    folder.write("server.db", "");
    connect().run_script(sql);
  }
  void expect_refusal(const std::string& message) const {
    const std::string before = read_text(file);
    EXPECT_THAT([&] { Store{folder.path()}; },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(file), HasSubstr(message))));
    EXPECT_TRUE(read_text(file) == before) << message;
  }

  TemporaryDirectory folder;
  std::string file = folder.path("server.db");
  std::string version_1 = read_text(source_path("tests/unit/store/version_1.sql"));
};

}  // namespace switchback
