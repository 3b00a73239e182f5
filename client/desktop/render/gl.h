// OpenGL objects that free themselves, and the few ways in which we make them.
#pragma once

#include <epoxy/gl.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace switchback::desktop::gl {

// Owns one name of the kind that `Make` generates.
template <auto* Make, auto* Free>
class Object {
 public:
  Object() { (*Make)(1, &name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object() { (*Free)(1, &name_); }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<&glGenBuffers, &glDeleteBuffers>;
using VertexArray = Object<&glGenVertexArrays, &glDeleteVertexArrays>;
using Texture = Object<&glGenTextures, &glDeleteTextures>;
using Renderbuffer = Object<&glGenRenderbuffers, &glDeleteRenderbuffers>;
using Framebuffer = Object<&glGenFramebuffers, &glDeleteFramebuffers>;

// Each of our textures has a unit to itself, and stays bound there, but for those of meshes,
// which take turns. Unit 0 is the interface's.
enum class Unit : std::uint8_t {
  kNoise = 1,
  kShadow,
  kHeights,
  kSurfaces,
  kNormals,
  kMesh,
  kDither
};

// A shader from render/shaders, whose one file holds both stages.
class Program {
 public:
  // `defines` goes before the source. Throws if it does not compile.
  explicit Program(std::string_view shader, std::string_view defines = "");
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  void use() const { glUseProgram(name_); }
  GLint uniform(const char* name) const { return glGetUniformLocation(name_, name); }

 private:
  GLuint name_;
};

// Leaves the buffer bound to `target`.
template <class T>
void upload(GLenum target, const Buffer& buffer, std::span<const T> items, GLenum usage) {
  glBindBuffer(target, buffer.name());
  glBufferData(target, static_cast<GLsizeiptr>(items.size_bytes()), items.data(), usage);
}

// Reads `count` floats, or as many bytes as shares of 255, from the bound array buffer.
// A `divisor` of 1 steps once for each instance.
void attribute(GLuint location, GLint count, GLenum type, std::size_t stride, std::size_t offset,
               GLuint divisor = 0);

// Binds a new texture to its unit, which is left active.
Texture bound_texture(Unit unit, GLint filter, GLint wrap);
// RGBA bytes, with mipmaps.
Texture color_texture(Unit unit, int width, int height, const void* texels, GLint wrap);

}  // namespace switchback::desktop::gl
