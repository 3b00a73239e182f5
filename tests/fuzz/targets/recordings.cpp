// Recordings are opened, played as the desktop client plays them, and simulated as the lab does.
#include <algorithm>

#include "common/sim/physics_version.h"
#include "proto/archive/compression.h"
#include "proto/archive/named_writer.h"
#include "proto/content/blob.h"
#include "proto/recording/playback.h"
#include "proto/recording/recorder.h"
#include "tests/fuzz/support/edits.h"
#include "tests/fuzz/support/seed_content.h"
#include "tests/fuzz/support/target.h"
#include "tests/support/process/files.h"

namespace switchback::fuzz {
namespace {

using recording::Chunk;

constexpr Tick kMostTicks = 8;  // that are simulated
constexpr std::size_t kPreambleSize = recording::kMagic.size() + 1;

void play(const Recording& recording, const World& world) {
  Playback playback(recording, [&](const VehicleState& vehicle) { return world.fits(vehicle); });
  const auto first = static_cast<double>(recording.first_tick());
  const auto last = static_cast<double>(recording.last_tick());
  for (const double tick : {first + 0.5, last + 1, (first + last) / 2}) {
    for (const VehicleState& vehicle : playback.at(tick).vehicles) world.inspect(vehicle);
  }
}

// Whatever the hashes say, since anyone can make them agree.
bool simulate(const Recording& recording, World& world) {
  const WorldState start = recording.read_segment(0).back().state.value();
  if (!std::ranges::all_of(start.vehicles, [&](const auto& one) { return world.fits(one); })) {
    return false;
  }
  world.restore(start);
  for (std::size_t i = 1; i < recording.segment_count(); ++i) {
    for (const RecordedTick& tick : recording.read_segment(i)) {
      if (world.tick() - start.tick == kMostTicks) break;
      for (const Command& command : tick.commands) world.apply(command.change);
      for (const RecordedInput& each : tick.inputs) world.set_input(each.vehicle, each.input);
      world.step();
    }
  }
  return true;
}

bool run_file(ByteView bytes) {
  const Recording recording(scratch_folder().write("input.sbrec", text_of(bytes)),
                            OnDamage::kKeepWhatCameBefore);
  World world(recording.level(), recording.header().tick_rate);
  for (const VehicleParams& model : recording.models()) world.add_model(model);
  play(recording, world);
  return simulate(recording, world) && !recording.ends_in_damage();
}

// Of a vehicle that is given every command, and one that it can tow.
Bytes record(std::string_view name) {
  const std::string path = scratch_folder().path("sound.sbrec");
  Recorder recorder(path, {"0", kPhysicsVersion}, pack_level(*yard()), false);
  World world(yard());
  for (const std::string_view each : {name, std::string_view("trailer")}) {
    world.add_model(shipped_offer(each).params);
    recorder.add_model(pack_vehicle(shipped_offer(each).params));
  }
  constexpr VehicleId kTug{1};
  constexpr VehicleId kTowed{2};
  constexpr VehicleId kExtra{3};
  world.apply(Spawn{kTug, ModelId{0}, {.speed = 5}});
  world.apply(Spawn{kTowed, ModelId{1}, {.at = {-5, 0}}});
  recorder.set_drivers({{kTug, "Driver"}});
  recorder.add_tick(world.state());
  const std::vector<std::vector<Command>> ticks{
      {{1, Tow{kTowed, {kTug, TowLink::kHitch}}}, {1, Spawn{kExtra, ModelId{0}, {.at = {0, 2}}}}},
      {{2, PutOnRail{kExtra, {}}}, {2, SetSlopeLimit{kTug, false}}},
      {},
      {{4, Respawn{kTowed, {.at = {24, 24}}}}, {4, ReplaceModel{ModelId{0}, ModelId{1}}}},
      {{5, Despawn{kExtra}}}};
  const std::vector<RecordedInput> inputs{{kTug, {.throttle = 1, .steer = 0.5}}};
  for (const std::vector<Command>& commands : ticks) {
    for (const Command& command : commands) world.apply(command.change);
    world.set_input(kTug, inputs[0].input);
    world.step();
    recorder.add_tick(world.state(), commands, inputs);
  }
  recorder.finish();
  return copy_of(read_text(path));
}

// A sound recording, taken apart.
struct Specimen {
  Bytes file;
  Bytes header;   // decompressed
  Bytes content;  // the chunks of the level and the models
  std::vector<std::vector<RecordedTick>> segments;
};

Specimen dissect(const Bytes& file) {
  Specimen made{file};
  for (ByteView rest = ByteView(file).subspan(kPreambleSize); !rest.empty();) {
    const std::size_t size = BitReader(rest.subspan(1)).read_bits(32);
    const ByteView chunk = rest.first(recording::kChunkHeadSize + size);
    const auto kind = static_cast<Chunk>(chunk[0]);
    if (kind == Chunk::kHeader) made.header = decompress(chunk.last(size), 0xffff).value();
    if (kind == Chunk::kLevel || kind == Chunk::kModel) append(made.content, chunk);
    rest = rest.subspan(chunk.size());
  }
  const Recording recording(scratch_folder().write("sound.sbrec", text_of(file)));
  for (std::size_t i = 0; i < recording.segment_count(); ++i) {
    made.segments.push_back(recording.read_segment(i));
  }
  return made;
}

const std::vector<Specimen>& specimens() {
  static const auto kAll = [] {
    std::vector<Specimen> all;
    for (const char* name :
         {"sedan", "motorcycle", "tank", "hovercraft", "helicopter", "boat", "turret"}) {
      all.push_back(dissect(record(name)));
    }
    return all;
  }();
  return kAll;
}

const Specimen& pick_specimen(FuzzInput& tape) {
  return specimens()[tape.byte() % specimens().size()];
}

// For each segment, a byte that counts its ticks and a piece that holds them.
Bytes tape_of(const std::vector<std::vector<RecordedTick>>& segments) {
  Bytes tape;
  for (const std::vector<RecordedTick>& ticks : segments) {
    BitWriter bits;
    for (const RecordedTick& tick : ticks) write_named(bits, tick);
    tape.push_back(static_cast<std::uint8_t>(ticks.size()));
    add_piece(tape, bits.bytes());
  }
  return tape;
}

void write_chunk(BitWriter& file, Chunk kind, ByteView body) {
  file.write_bits(static_cast<std::uint8_t>(kind), 8);
  file.write_bits(body.size(), 32);
  file.write_bytes(body);
}

bool run_assembled(const Specimen& specimen, ByteView header, ByteView segments) {
  BitWriter file;
  file.write_bytes(ByteView(specimen.file).first(kPreambleSize));
  write_chunk(file, Chunk::kHeader, compress(header, 1));
  file.write_bytes(specimen.content);
  FuzzInput tape(segments);
  for (std::uint64_t first = 0, left = 8; left > 0 && !tape.done(); --left) {
    const std::uint8_t count = tape.byte();
    BitWriter body;
    body.write_bits(std::exchange(first, first + count), 64);
    body.write_bits(count, 16);
    body.write_bytes(compress(tape.piece(), 1));
    write_chunk(file, Chunk::kSegment, body.bytes());
  }
  return run_file(file.bytes());
}

bool run_header(ByteView bytes) {
  static const Bytes kSegments = tape_of(specimens()[0].segments);
  return run_assembled(specimens()[0], bytes, kSegments);
}

bool run_ticks(ByteView bytes) {
  FuzzInput tape(bytes);
  const Specimen& specimen = pick_specimen(tape);
  return run_assembled(specimen, specimen.header, tape.rest());
}

bool run_edited(ByteView bytes) {
  FuzzInput tape(bytes);
  const Specimen& specimen = pick_specimen(tape);
  auto segments = specimen.segments;
  edit_numbers(segments, tape);
  return run_assembled(specimen, specimen.header, tape_of(segments));
}

template <bool WithTicks>
Seeds each_specimen() {
  Seeds seeds;
  for (const Specimen& specimen : specimens()) {
    seeds.push_back({static_cast<std::uint8_t>(seeds.size())});
    if (WithTicks) append(seeds.back(), tape_of(specimen.segments));
  }
  return seeds;
}

}  // namespace

Target recordings_target() {
  return {"recordings",
          {{'f', run_file, [] { return Seeds{specimens()[0].file}; }},
           {'h', run_header, [] { return Seeds{specimens()[0].header}; }},
           {'t', run_ticks, each_specimen<true>},
           {'e', run_edited, each_specimen<false>}}};
}

}  // namespace switchback::fuzz
