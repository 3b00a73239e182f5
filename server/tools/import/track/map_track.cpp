// Picks a track from the lines of a map, and joins its pieces.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "common/content/text/name_words.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/text/text_decoder.h"
#include "server/tools/import/track/map_lines.h"
#include "server/tools/import/track/track_file.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr std::size_t kMaxMapFileBytes = 32 * kMebibyte;
constexpr std::ptrdiff_t kMaxMapValues = 800'000;  // a parser takes up to 200 bytes for each

char first_mark(std::string_view bytes) {
  const auto mark =
      std::ranges::find_if(bytes, [](unsigned char c) { return c > ' ' && c <= '~'; });
  return mark == bytes.end() ? ' ' : *mark;
}

MapLines read_lines(std::string_view bytes, const ImportJob& job) {
  const auto starts_value = [](char c) {
    return c == '<' || c == '=' || c == '[' || c == '{' || c == ',';
  };
  if (bytes.size() > kMaxMapFileBytes ||
      std::ranges::count_if(bytes, starts_value) > kMaxMapValues) {
    job.refuse(
        fmt::format("is over the limit of {} MiB and {} tags or values; export only the track",
                    kMaxMapFileBytes / kMebibyte, kMaxMapValues));
  }
  const std::string text = decode_text(bytes, job.source());
  try {
    return first_mark(text) == '{' ? read_geojson(text) : read_gpx_or_kml(text);
  } catch (const InputError& error) {
    job.refuse(error.what());
  }
}

Vec2 degrees_from_web_mercator(Vec2 meters) {
  return {degrees(meters.x / kEquatorialRadius),
          degrees(std::atan(std::sinh(meters.y / kEquatorialRadius)))};
}

bool is_pit_lane(const MapLine& line) {
  return has_word(line.name, {"pit", "pitlane", "boxengasse"}) &&
         !has_word(line.name, {"straight"});
}

// Chains lines that share their ends, as a circuit's do in OpenStreetMap.
class LineJoiner {
 public:
  LineJoiner(const std::vector<MapLine>& lines, bool in_degrees)
      : lines_(lines), in_degrees_(in_degrees) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      for (const bool reversed : {false, true})
        starts_.emplace(key_of(point({i, reversed}, 0)), Piece{i, reversed});
    }
  }

  double length_of(const MapLine& line) const {
    double total = 0;
    for (std::size_t i = 1; i < line.points.size(); ++i)
      total += length(step(line.points[i - 1], line.points[i]));
    return total;
  }

  // A lap starts with whichever of its pieces comes first in the file.
  std::vector<MapLine> chain_through(std::size_t first) {
    is_used_.assign(lines_.size(), false);
    is_used_[first] = true;
    std::vector<Piece> chain{{first}};
    for (int end = 0; end < 2; ++end) {
      extend(chain);
      std::ranges::reverse(chain);
      for (Piece& piece : chain) piece.reversed = !piece.reversed;
    }
    if (is_lap(chain))
      std::ranges::rotate(chain, std::ranges::min_element(chain, {}, &Piece::line));
    std::vector<MapLine> pieces;
    for (const Piece piece : chain) {
      pieces.push_back(lines_[piece.line]);
      if (piece.reversed) std::ranges::reverse(pieces.back().points);
    }
    return pieces;
  }

 private:
  struct Piece {
    std::size_t line = 0;
    bool reversed = false;
  };

  static std::pair<double, double> key_of(const Vec3& at) { return {at.x, at.y}; }
  Vec2 step(const Vec3& from, const Vec3& to) const {
    const Vec2 scale = in_degrees_ ? meters_per_degree(from.y) : Vec2{1, 1};
    return {(to.x - from.x) * scale.x, (to.y - from.y) * scale.y};
  }
  // Negative numbers count from its end.
  const Vec3& point(Piece piece, int number) const {
    const std::vector<Vec3>& points = lines_[piece.line].points;
    if (piece.reversed) number = -1 - number;
    return number < 0 ? points.end()[number] : points.begin()[number];
  }
  bool is_lap(const std::vector<Piece>& chain) const {
    return key_of(point(chain.front(), 0)) == key_of(point(chain.back(), -1));
  }

  // A logger starts a new line after a pause, a little further on.
  std::optional<Piece> next_in_file(Piece last) const {
    constexpr double kMaxGap = 60;  // m
    const Piece next{last.reversed ? last.line - 1 : last.line + 1, last.reversed};
    if (next.line >= lines_.size() || is_used_[next.line] || lines_[next.line].is_area ||
        is_pit_lane(lines_[next.line]))
      return std::nullopt;
    const Vec2 gap = step(point(last, -1), point(next, 0));
    const Vec2 ahead = step(point(last, -2), point(last, -1));
    const bool goes_on = length(gap) < kMaxGap && dot(gap, ahead) > 0 &&
                         dot(step(point(next, 0), point(next, 1)), ahead) > 0;
    return goes_on ? std::optional(next) : std::nullopt;
  }

  // At a fork it goes straightest on, if not into the pits, and it never turns back.
  void extend(std::vector<Piece>& chain) {
    constexpr int kMaxBranches = 16;
    while (!is_lap(chain)) {
      const Vec3& end = point(chain.back(), -1);
      const Vec2 ahead = step(point(chain.back(), -2), end);
      std::optional<Piece> best;
      double best_score = -10;
      auto [branch, last] = starts_.equal_range(key_of(end));
      for (int count = 0; branch != last && count < kMaxBranches; ++branch, ++count) {
        const Vec2 next = step(end, point(branch->second, 1));
        const double cosine = dot(ahead, next) / (length(ahead) * length(next));
        const double score = cosine - (is_pit_lane(lines_[branch->second.line]) ? 2 : 0);
        if (is_used_[branch->second.line] || !(cosine > -0.8) || score <= best_score) continue;
        best_score = score;
        best = branch->second;
      }
      if (!best) best = next_in_file(chain.back());
      if (!best) return;
      is_used_[best->line] = true;
      chain.push_back(*best);
    }
  }

  const std::vector<MapLine>& lines_;
  bool in_degrees_;
  std::multimap<std::pair<double, double>, Piece> starts_;
  std::vector<bool> is_used_;
};

// Those of at least two different points, or else the file's single points as one line.
std::vector<MapLine> usable_lines(MapLines found, ImportJob& job) {
  const auto is_empty = [](const MapLine& line) { return line.points.empty(); };
  if (std::ranges::all_of(found.lines, is_empty) && found.waypoints.points.size() > 2) {
    job.assume("its points are the track, in order, as it has no line");
    found.lines.push_back(std::move(found.waypoints));
  }
  for (MapLine& line : found.lines) {
    line.points.erase(std::ranges::unique(line.points, {}, &Vec3::xy).begin(), line.points.end());
    for (Vec3& point : line.points) {
      const Vec2 at = found.is_web_mercator ? degrees_from_web_mercator(point.xy()) : point.xy();
      point = {at.x, at.y, point.z};
      if (length(at) > 1e10 || std::abs(point.z) > 1e10)
        job.refuse("has a position that is on no map");
    }
  }
  std::erase_if(found.lines, [](const MapLine& line) { return line.points.size() < 2; });
  if (found.lines.empty()) job.refuse("has no line, track or route of two or more points");
  return std::move(found.lines);
}

bool are_in_degrees(const std::vector<MapLine>& lines, ImportJob& job) {
  const auto is_far = [](const Vec3& at) { return std::max(std::abs(at.x), std::abs(at.y)) > 360; };
  if (std::ranges::any_of(
          lines, [&](const MapLine& line) { return std::ranges::any_of(line.points, is_far); })) {
    job.assume("its coordinates are meters on a map, as they are too large for degrees (--scale)");
    return false;
  }
  for (const MapLine& line : lines) {
    if (std::ranges::any_of(line.points, [](const Vec3& at) { return std::abs(at.y) > 90; }))
      job.refuse("has a latitude past 90°; the longitude must come first");
  }
  return true;
}

}  // namespace

bool is_map_file(std::string_view bytes) {
  return first_mark(bytes) == '{' || first_mark(bytes) == '<';
}

TrackFile read_map_track(std::string_view bytes, const std::optional<std::string>& name,
                         ImportJob& job) {
  const std::vector<MapLine> lines = usable_lines(read_lines(bytes, job), job);
  TrackFile track{.in_degrees = are_in_degrees(lines, job)};
  LineJoiner joiner(lines, track.in_degrees);
  // An area may be the track, or the grounds around it.
  std::vector<std::tuple<bool, bool, bool, double>> ranks;
  ranks.reserve(lines.size());
  for (const MapLine& line : lines) {
    ranks.emplace_back(!name || line.name == *name, !is_pit_lane(line),
                       line.is_raceway && !line.is_area,
                       joiner.length_of(line) * (line.is_area ? 0.2 : 1));
  }
  const auto longest = static_cast<std::size_t>(std::ranges::max_element(ranks) - ranks.begin());
  if (name && lines[longest].name != *name) {
    job.refuse(fmt::format("has no line named {}; {}", in_quotes(*name),
                           suggest_name(*name, names_of(lines))));
  }
  const std::vector<MapLine> pieces = joiner.chain_through(longest);
  if (lines.size() > 1) {
    job.assume(fmt::format(
        "of its {} lines, the track is the longest{} and {} that join it (--line)", lines.size(),
        lines[longest].name.empty() ? "" : ", " + in_quotes(lines[longest].name) + ",",
        pieces.size() - 1));
  }
  const auto has_width = [](const MapLine& piece) { return piece.width.has_value(); };
  const auto measured = std::ranges::find_if(pieces, has_width);
  track.has_widths = measured != pieces.end();
  for (const MapLine& piece : pieces) {
    const double half = piece.width.value_or(track.has_widths ? *measured->width : 0) / 2;
    for (const Vec3& point : piece.points)
      track.points.push_back({point.xy(), half, half, point.z});
  }
  return track;
}

}  // namespace switchback::importer
