#include "client/desktop/ui/form_rows.h"

#include "client/desktop/ui/translation.h"
#include "client/visuals/palette.h"

namespace switchback::desktop {

FormPage with_back_row(FormPage page, std::function<void()> back) {
  page.back = std::move(back);
  page.rows.push_back({.label = ui::tr("menu.back"), .accept = page.back});
  return page;
}

FormRow paint_row(int& paint) {
  return {.label = ui::tr("menu.home.paint"),
          .value = ui::tr("menu.paint." + std::to_string(paint)),
          .help = ui::tr("menu.home.paint_help"),
          .swatch = paint > 0 ? std::optional(paint_color(paint)) : std::nullopt,
          .step = [&paint](int direction) { paint = cycled(paint, direction, kPaintCount + 1); }};
}

}  // namespace switchback::desktop
