#include "common/content/image/color_encoding.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <ranges>
#include <vector>

#include "common/core/scalar.h"

namespace switchback {
namespace {

using Channels = std::array<int, 3>;

Channels channels_of(int color) { return {color >> 16, color >> 8 & 0xff, color & 0xff}; }

// Between neighboring pixels. Where two channels are bytes of one number, the low one wraps around
// when the high one steps.
struct ByteSteps {
  double steps = 0;
  double carries = 0;
  double jumps = 0;  // of the low one, while the high one hardly moves

  void add(int high_change, int low_change) {
    if (std::abs(high_change) < 16 && std::abs(low_change) > 64) ++jumps;
    if (high_change == 0) return;
    ++steps;
    if (std::abs(high_change) == 1 && high_change * low_change < -100) ++carries;
  }
  bool shows_carries() const { return 3 * carries > steps; }
};

class ColorStatistics {
 public:
  // The neighbors are those to the left and above.
  void add(int color, const std::array<int, 2>& neighbors) {
    const Channels own = channels_of(color);
    const auto [red, green, blue] = own;
    ++pixels_;
    if (std::ranges::max(own) - std::ranges::min(own) <= kGrayTolerance) ++grays_;
    ++reds_[static_cast<std::size_t>(red)];
    set_bits_ |= color;
    red_sum_ += red;
    green_sum_ += green;
    red_squares_ += red * red;
    green_squares_ += green * green;
    products_ += red * green;
    for (const int neighbor : neighbors) {
      if (neighbor == 0 || neighbor == color) continue;
      const Channels other = channels_of(neighbor);
      ++changes_;
      for (std::size_t high = 0; high < 3; ++high) {
        for (std::size_t low = 0; low < 3; ++low) {
          steps_[high][low].add(own[high] - other[high], own[low] - other[low]);
        }
      }
    }
  }

  bool has_seen_enough() const { return changes_ > 1e6 || pixels_ > 1e8; }

  ColorEncoding encoding() const {
    if (grays_ >= kMajority * pixels_) return ColorEncoding::kGray;
    if (is_one_channel() || is_tinted()) return ColorEncoding::kShades;
    // A step of red is 256 m or more, so ground has few that are no carry. Noise has many.
    const ByteSteps& red_steps = steps_[0][1];
    const bool is_ground = red_steps.shows_carries() || red_steps.steps <= 0.1 * 2 * pixels_;
    // The reds of the Earth, from 11 km deep to 9 km high. Terrain-RGB's 0 is under 3.4 km deep.
    const bool fits_terrarium = has_reds(85, 163);
    if (is_ground && fits_terrarium) return ColorEncoding::kTerrarium;
    if (is_ground && has_reds(0, 2) && !has_reds(0, 0)) return ColorEncoding::kTerrainRgb;
    if (has_bytes()) return ColorEncoding::kBytes;
    // Compression with loss leaks the other channels into red.
    return fits_terrarium || has_reds(0, 40) ? ColorEncoding::kUnclear : ColorEncoding::kShades;
  }

 private:
  static constexpr int kGrayTolerance = 8;  // for dithering and the noise of compression
  static constexpr double kMajority = 0.9;  // the rest may be labels, or marks of no data

  bool has_reds(std::size_t min, std::size_t max) const {
    double count = 0;
    for (std::size_t red = min; red <= max; ++red) count += reds_[red];
    return count >= kMajority * pixels_;
  }

  // In any order. On steep ground a low byte shows no carries, but is mere noise.
  bool has_bytes() const {
    return std::ranges::any_of(steps_ | std::views::join, [&](const ByteSteps& pair) {
      return pair.shows_carries() || pair.jumps > 0.2 * 2 * pixels_;
    });
  }

  // Terrarium's sea level is a plain red, so the channel must also vary.
  bool is_one_channel() const {
    return changes_ > 0 && std::ranges::count(channels_of(set_bits_), 0) == 2;
  }

  // Red rises with green, and about as much, over more values than a step or two of a code.
  bool is_tinted() const {
    const auto covariance = [&](double products, double first, double second) {
      return products / pixels_ - first * second / square(pixels_);
    };
    const double red = covariance(red_squares_, red_sum_, red_sum_);
    const double green = covariance(green_squares_, green_sum_, green_sum_);
    const double both = covariance(products_, red_sum_, green_sum_);
    return red > 1 && 16 * red > green && both > 0 && square(both) > 0.8 * red * green;
  }

  double pixels_ = 0;
  double grays_ = 0;
  double changes_ = 0;  // pairs of neighbors that differ
  std::array<double, 256> reds_{};
  int set_bits_ = 0;
  double red_sum_ = 0;
  double green_sum_ = 0;
  double red_squares_ = 0;
  double green_squares_ = 0;
  double products_ = 0;
  std::array<std::array<ByteSteps, 3>, 3> steps_{};  // by high channel, then low
};

}  // namespace

ColorEncoding detect_color_encoding(int columns, int rows, const ReadColors& read) {
  ColorStatistics statistics;
  std::vector<int> colors(static_cast<std::size_t>(columns));
  std::vector<int> above = colors;
  for (int row = 0; row < rows && !statistics.has_seen_enough(); ++row) {
    read(row, colors);
    std::ranges::replace(colors, 0xffffff, 0);  // white pads a tile, as black does
    for (std::size_t i = 0; i < colors.size(); ++i) {
      if (colors[i] != 0) statistics.add(colors[i], {i > 0 ? colors[i - 1] : 0, above[i]});
    }
    colors.swap(above);
  }
  return statistics.encoding();
}

}  // namespace switchback
