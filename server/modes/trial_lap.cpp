#include "server/modes/trial_lap.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "common/core/error.h"
#include "common/core/scalar.h"
#include "proto/archive/compression.h"
#include "proto/archive/named_reader.h"
#include "proto/archive/named_writer.h"
#include "proto/archive/rule_check.h"
#include "server/modes/lap_judge.h"

namespace switchback {
namespace {

constexpr std::string_view kLapMagic = "SBLP";
constexpr std::uint8_t kLapVersion = 1;
constexpr std::size_t kMaxUnpackedLapSize = std::size_t{128} << 20;

bool is_whole(const TrialLap& lap) {
  const Tick ticks = lap.last_tick - lap.first_tick;
  return lap.splits.size() == kSectors && lap.path.size() >= 2 && lap.start.model == ModelId{} &&
         ticks > 0 && static_cast<double>(ticks) <= (kMaxLapSeconds + 1) * lap.tick_rate;
}

}  // namespace

double TrialLap::seconds_to(double station) const {
  const auto after =
      std::ranges::lower_bound(path.begin() + 1, path.end() - 1, station, {}, &Sample::station);
  const double from = (after - 1)->station;
  const double share = saturate((station - from) / std::max(after->station - from, 1e-6));
  return (static_cast<double>(after - 1 - path.begin()) + share) * interval - lead;
}

Bytes pack_lap(const TrialLap& lap) {
  BitWriter bits;
  write_described(bits, lap);
  Bytes blob(kLapMagic.begin(), kLapMagic.end());
  blob.push_back(kLapVersion);
  append(blob, compress(bits.bytes(), 9));
  return blob;
}

TrialLap unpack_lap(ByteView blob) {
  constexpr std::size_t kHead = kLapMagic.size() + 1;
  if (blob.size() < kHead || !std::ranges::equal(blob.first(kLapMagic.size()), bytes_of(kLapMagic)))
    throw InputError("the lap's data is of another format");
  if (blob[kHead - 1] != kLapVersion) {
    throw InputError(fmt::format("the lap's data has version {}, and this program reads version {}",
                                 blob[kHead - 1], kLapVersion));
  }
  const Bytes bytes = decompress(blob.subspan(kHead), kMaxUnpackedLapSize).value_or(Bytes{});
  BitReader bits(bytes);
  const Schema schema = read_schema(bits);
  TrialLap lap;
  if (!bits.ok() || !NamedReader(bits, kMaxUnpackedLapSize).read(lap, schema) || !bits.finished() ||
      find_broken_rule(lap) || !is_whole(lap)) {
    throw InputError("the lap's data is damaged");
  }
  return lap;
}

std::string lap_time_text(std::int64_t milliseconds) {
  return fmt::format("{}:{:02}.{:03}", milliseconds / 60'000, milliseconds / 1000 % 60,
                     milliseconds % 1000);
}

}  // namespace switchback
