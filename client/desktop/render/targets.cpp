#include "client/desktop/render/targets.h"

#include <algorithm>
#include <stdexcept>

namespace switchback::desktop {
namespace {

void require_complete() {
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error("the graphics driver refused a framebuffer; try --quality low");
  }
}

// Divided by a whole number, so that each pixel is stretched alike.
Size shrunk(Size size, int max_pixels) {
  int divisor = 1;
  while (size.width / divisor * (size.height / divisor) > max_pixels) ++divisor;
  return {std::max(size.width / divisor, 1), std::max(size.height / divisor, 1)};
}

void attach(const gl::Renderbuffer& buffer, GLenum attachment, Size size, int samples) {
  const GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
  glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
}

void copy(GLuint from, Size from_size, GLuint to, Size to_size) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, from_size.width, from_size.height, 0, 0, to_size.width, to_size.height,
                    GL_COLOR_BUFFER_BIT, from_size == to_size ? GL_NEAREST : GL_LINEAR);
}

}  // namespace

ShadowMap::ShadowMap(int side)
    : side_(side), depth_(gl::bound_texture(gl::Unit::kShadow, GL_LINEAR, GL_CLAMP_TO_EDGE)) {
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
               nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_.name(), 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  require_complete();
}

void ShadowMap::begin() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, side_, side_);
  glClear(GL_DEPTH_BUFFER_BIT);
}

SceneTarget::SceneTarget(Size window, const QualitySettings& detail)
    : window_(window), size_(shrunk(window, detail.max_pixels)), samples_(detail.samples) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  attach(color_, GL_COLOR_ATTACHMENT0, size_, samples_);
  attach(depth_, GL_DEPTH_ATTACHMENT, size_, samples_);
  require_complete();
  if (samples_ == 0) return;
  glBindFramebuffer(GL_FRAMEBUFFER, averaged_.name());
  attach(averaged_color_, GL_COLOR_ATTACHMENT0, size_, 0);
  require_complete();
}

void SceneTarget::begin() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, size_.width, size_.height);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void SceneTarget::show() const {
  if (samples_ > 0) copy(framebuffer_.name(), size_, averaged_.name(), size_);
  copy((samples_ > 0 ? averaged_ : framebuffer_).name(), size_, 0, window_);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

}  // namespace switchback::desktop
