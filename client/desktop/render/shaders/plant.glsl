// Instanced trees, rocks and grass, laid out as in mesh.glsl. See vegetation/plant.h.

#ifdef VERTEX

layout(location = 0) in vec3 local_position;
layout(location = 1) in vec3 local_normal;
layout(location = 2) in vec4 local_color;
layout(location = 3) in vec4 finish;  // tinted, and sway
layout(location = 4) in mat3 axes;
layout(location = 7) in vec3 origin;
layout(location = 8) in vec4 tint;

out vec3 position;
out vec3 sunny;  // the color in the sun and in shadow, as it reaches the eye
out vec3 shady;
flat out float solid_from;

void main() {
  float height = axes[2].z;
  // Gusts are waves that cross the land. Both rates are whole cycles in 4096 m and s.
  vec2 place = origin.xy + noise_origin;
  float gust = sin((seconds * 1024.0 + (place.x + place.y) * 128.0) * (6.2831853 / 4096.0));
  position = origin + axes * local_position + vec3(0.16, 0.09, 0.0) * (gust * finish.y * height);

  vec3 color = decode(local_color.rgb * mix(vec3(1.0), tint.rgb, finish.x));
  if (local_normal.z == 1.0) {  // grass, which takes after the ground that it stands on
    color = 1.75 * mottled(color, textureLod(noise_map, place / 256.0, 0.0), 1.0);
  }
  vec3 normal = normalize(axes * local_normal);
  // Some light comes through leaves.
  vec3 glow = color * kSunlight * 0.1;
  sunny = encode(fogged(color * daylight(normal, 1.0) + glow, position));
  shady = encode(fogged(color * daylight(normal, 0.0) + glow, position));
  // Nothing stops a camera at a tree, so a tall one clears the view sooner.
  solid_from = clamp(0.8 * height, 1.5, 7.0);
  gl_Position = to_clip * vec4(position, 1.0);
}

#else

in vec3 position;
in vec3 sunny;
in vec3 shady;
flat in float solid_from;
out vec4 pixel;

void main() {
  if (dithered_away(position, solid_from)) discard;
  pixel = vec4(mix(shady, sunny, sunlit(position, to_sun.xyz)), 1.0);
}

#endif
