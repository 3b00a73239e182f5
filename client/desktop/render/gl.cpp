#include "client/desktop/render/gl.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <string>

#include "client/desktop/render/shader_sources.h"

namespace switchback::desktop::gl {
namespace {

void attach_stage(GLuint program, GLenum stage, std::string_view name, std::string_view defines) {
  const std::string source = fmt::format("#version 330 core\n#define {}\n{}\n{}\n#line 1\n{}",
                                         stage == GL_VERTEX_SHADER ? "VERTEX" : "FRAGMENT", defines,
                                         shader_source("common"), shader_source(name));
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> reason{};
  glGetShaderInfoLog(shader, reason.size(), nullptr, reason.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == GL_FALSE) {
    throw std::runtime_error(
        fmt::format("the graphics driver cannot compile the {} shader: {}", name, reason.data()));
  }
}

}  // namespace

Program::Program(std::string_view shader, std::string_view defines) : name_(glCreateProgram()) {
  attach_stage(name_, GL_VERTEX_SHADER, shader, defines);
  attach_stage(name_, GL_FRAGMENT_SHADER, shader, defines);
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 2048> reason{};
    glGetProgramInfoLog(name_, reason.size(), nullptr, reason.data());
    throw std::runtime_error(
        fmt::format("the graphics driver cannot link the {} shader: {}", shader, reason.data()));
  }
  use();
  for (const auto& [sampler, unit] : {std::pair{"noise_map", Unit::kNoise},
                                      {"shadow_map", Unit::kShadow},
                                      {"height_map", Unit::kHeights},
                                      {"surface_map", Unit::kSurfaces},
                                      {"normal_map", Unit::kNormals},
                                      {"mesh_map", Unit::kMesh},
                                      {"dither_map", Unit::kDither}}) {
    glUniform1i(uniform(sampler), static_cast<GLint>(unit));
  }
}

Program::~Program() { glDeleteProgram(name_); }

void attribute(GLuint location, GLint count, GLenum type, std::size_t stride, std::size_t offset,
               GLuint divisor) {
  glEnableVertexAttribArray(location);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset in the form of a pointer.
  const auto* start = reinterpret_cast<const void*>(offset);
  glVertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE ? GL_TRUE : GL_FALSE,
                        static_cast<GLsizei>(stride), start);
  glVertexAttribDivisor(location, divisor);
}

Texture bound_texture(Unit unit, GLint filter, GLint wrap) {
  Texture texture;
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  return texture;
}

Texture color_texture(Unit unit, int width, int height, const void* texels, GLint wrap) {
  Texture texture = bound_texture(unit, GL_LINEAR, wrap);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return texture;
}

}  // namespace switchback::desktop::gl
