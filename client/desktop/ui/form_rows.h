// Rows that several pages of the menus have.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>
#include "client/desktop/ui/form.h"

namespace switchback::desktop {

// The next or the last of `count` values that are numbered from 0, around in a circle.
template <class T>
T cycled(T value, int direction, std::size_t count) {
  const auto choices = static_cast<int>(count);
  return static_cast<T>((static_cast<int>(value) + direction + choices) % choices);
}

// Steps through `choices`. From a value that is none of them it goes to the first or the last.
template <class T, class Choose>
std::function<void(int)> step_through(std::vector<T> choices, const T& value,
                                      const Choose& choose) {
  const auto at = static_cast<std::size_t>(std::ranges::find(choices, value) - choices.begin());
  return [at, choose, all = std::move(choices)](int direction) {
    if (all.empty()) return;
    choose(all[at == all.size() && direction > 0 ? 0 : cycled(at, direction, all.size())]);
  };
}

// Ends the page with a row that does what Esc does.
FormPage with_back_row(FormPage page, std::function<void()> back);
FormRow paint_row(int& paint);

}  // namespace switchback::desktop
