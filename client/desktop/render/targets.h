// What the renderer draws into: the sun's depth map, and the picture before it reaches the window.
#pragma once

#include "client/desktop/platform/size.h"
#include "client/desktop/render/gl.h"
#include "client/desktop/render/quality.h"

namespace switchback::desktop {

class ShadowMap {
 public:
  explicit ShadowMap(int side);

  // Clears it, and directs drawing there.
  void begin() const;

 private:
  int side_;
  gl::Texture depth_;
  gl::Framebuffer framebuffer_;
};

class SceneTarget {
 public:
  SceneTarget(Size window, const QualitySettings& detail);

  Size window() const { return window_; }
  // Clears it, and directs drawing there.
  void begin() const;
  // Copies it to the window, and directs drawing there.
  void show() const;

 private:
  Size window_;
  Size size_;
  int samples_;
  gl::Renderbuffer color_;
  gl::Renderbuffer depth_;
  gl::Framebuffer framebuffer_;
  // Samples can only be averaged into a buffer of the same size and format.
  gl::Renderbuffer averaged_color_;
  gl::Framebuffer averaged_;
};

}  // namespace switchback::desktop
