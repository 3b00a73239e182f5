// Instanced meshes: lit, or lit as SCENERY, or as a SHADOW caster, a GHOST or a MARK.

#ifdef VERTEX

layout(location = 0) in vec3 local_position;
layout(location = 1) in vec3 local_normal;
layout(location = 2) in vec4 local_color;  // alpha marks a decal
layout(location = 3) in vec4 finish;       // tinted, gloss, glow and brake glow
layout(location = 4) in mat3 axes;         // each as long as its scale
layout(location = 7) in vec3 origin;
layout(location = 8) in vec4 tint;  // alpha turns the brake lights on
layout(location = 9) in vec3 local_uv;  // z is 1 with a texture

out vec3 position;
out vec3 surface_normal;
out vec3 base_color;
out vec4 paint;  // the color that it may take, and how far
out vec3 uv;
flat out vec3 shine;  // gloss, glow, and the glow of its red

void main() {
  position = origin + axes * local_position;
  position.z += local_color.a * terrain_tolerance * length(position);
  vec3 scale_squared = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
  surface_normal = axes * (local_normal / scale_squared);
  uv = local_uv;
  shine = vec3(finish.yz, finish.w * tint.a);
  paint = vec4(decode(tint.rgb), finish.x);
#if defined(GHOST)
  base_color = tint.rgb * (0.45 + 0.55 * local_color.g);  // windows and tires stay darker
#elif defined(MARK)
  base_color = tint.rgb;
#else
  base_color = decode(local_color.rgb);
#endif
#ifdef SHADOW
  gl_Position = to_shadow * vec4(position, 1.0);
  if (local_color.a > 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#else
  gl_Position = to_clip * vec4(position, 1.0);
#endif
}

#else

in vec3 position;
in vec3 surface_normal;
in vec3 base_color;
in vec4 paint;
in vec3 uv;
flat in vec3 shine;
out vec4 pixel;

uniform sampler2D mesh_map;  // see `uploaded` in mesh_pass.cpp

void main() {
  vec3 color = base_color;
#if defined(SHADOW) || defined(MARK)
  pixel = vec4(color, 1.0);
#else
  vec3 normal = normalize(surface_normal);
  vec3 ray = normalize(position);
  // A mipmap's level comes from neighboring pixels, which are lost to a discard or a branch.
  vec4 uv_slopes = vec4(dFdx(uv.xy), dFdy(uv.xy));
#ifdef SCENERY
  // Plain ground is patchy like the terrain around it.
  float ground = uv.z > 0.5 ? 0.0 : smoothstep(0.7, 0.9, normal.z);
  float natural = smoothstep(0.02, 0.08, abs(color.g - color.b));
  color = mottled(color, noise_at(position.xy, 256.0), ground * natural);
#ifdef DETAIL
  vec4 fine = noise_at(position.xy, 16.0);
  color *= 1.0 + ground * (0.5 * fine.g + 0.7 * fine.a - 0.6) * mix(0.2, 0.4, natural);
#endif
#endif
  // A matte floor hides nothing, and must not open under a low camera.
  bool is_floor = normal.z > 0.7 && shine.x == 0.0;
  if (!is_floor && dithered_away(position, fade_distance)) discard;
#ifdef GHOST
  float rim = 1.0 - abs(dot(normal, ray));
  float shade = 0.92 + 0.16 * normal.z + 0.08 * dot(normal, to_sun.xyz);
  pixel = vec4(mix(color * shade, vec3(1.0), 0.5 * rim * rim), 0.5 + 0.35 * rim * rim);
#else
  vec4 texel = vec4(1.0);
  if (uv.z > 0.5) texel = textureGrad(mesh_map, uv.xy, uv_slopes.xy, uv_slopes.zw);
  if (texel.a < 0.25) discard;
  color *= decode(texel.rgb);
  float glow = shine.y + shine.z * smoothstep(2.0, 4.0, color.r / (max(color.g, color.b) + 1e-3));
  color = mix(color, paint.rgb * decode(texel.rgb), paint.a * max(2.0 * texel.a - 1.0, 0.0));
  float sun = sunlit(position, normal);
  vec3 lit = polished(color * daylight(normal, sun), ray, normal, shine.x, sun);
  pixel = vec4(encode(fogged(lit + color * 6.0 * glow * glow, position)), 1.0);
#endif
#endif
}

#endif
