// Draws a figure over the picture.
#pragma once

#include <imgui.h>

#include <bitset>

#include "client/desktop/scene/view.h"
#include "client/desktop/tools/physics/figure.h"

namespace switchback::desktop::physics {

using Layers = std::bitset<kLayerCount>;

ImU32 layer_color(Layer layer, Emphasis emphasis = Emphasis::kPlain);
void paint_figure(const Figure& figure, const Layers& shown, const View& view);

}  // namespace switchback::desktop::physics
