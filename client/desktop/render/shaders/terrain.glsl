// Chunks of terrain, as instances of one patch that reads its heights from a texture. With WATER,
// a sheet of water over that terrain.

uniform sampler2D height_map;
uniform sampler2D surface_map;
uniform sampler2D normal_map;
uniform vec2 cell_size;
uniform vec2 eye_sample;  // the sample nearest to the eye
uniform vec2 eye_offset;  // meters from that sample to the eye

#ifdef VERTEX

out vec3 position;

#ifdef WATER

layout(location = 0) in vec3 point;
layout(location = 1) in vec2 point_slope;
out vec2 slope;

void main() {
  position = point;
  slope = point_slope;
  gl_Position = to_clip * vec4(position, 1.0);
}

#else

layout(location = 0) in vec3 corner;  // column and row in the patch; 1 at the foot of its skirt
layout(location = 1) in vec3 chunk;   // first column, first row and stride

void main() {
  vec2 place = min(chunk.xy + corner.xy * chunk.z, vec2(textureSize(height_map, 0) - 1));
  position = vec3((place - eye_sample) * cell_size - eye_offset,
                  texelFetch(height_map, ivec2(place), 0).r - eye_height);
  // The skirt covers the crack to a neighbor, which may err as far the other way.
  position.z -= corner.z * 3.0 * terrain_tolerance * length(position);
  gl_Position = to_clip * vec4(position, 1.0);
}

#endif
#else

in vec3 position;
out vec4 pixel;

vec2 grid_place() { return (position.xy + eye_offset) / cell_size + eye_sample; }
vec2 map_place() { return (grid_place() + 0.5) / vec2(textureSize(height_map, 0)); }

#ifdef WATER

in vec2 slope;

void main() {
  float depth = position.z + eye_height - texture(height_map, map_place()).r;
  vec2 ripple = noise_at(position.xy + seconds * 0.5, 32.0).ab +
                noise_at(position.xy - seconds * 0.25, 16.0).ba - 1.0;
  // It leans away from the eye only so far that it still mirrors the sky.
  vec3 ray = normalize(position);
  vec2 lean = 0.22 * ripple - slope;
  lean -= ray.xy * max(dot(lean, ray.xy) - 0.3 * abs(ray.z), 0.0);
  vec3 normal = normalize(vec3(lean, 1.0));
  float deep = 1.0 - exp(-0.7 * max(depth, 0.0));
  float foam = 1.0 - smoothstep(0.04, 0.12, depth * max(1.0 + 2.0 * ripple.x, 0.3));
  vec3 color = mix(vec3(0.08, 0.44, 0.48), vec3(0.01, 0.17, 0.33), deep);
  color *= 1.0 - 3.0 * dot(slope, to_sun.xy);  // the sunny side of a wave is lighter
  color = max(color, 0.0);
  color = mix(polished(color, ray, normal, 1.0, 1.0), vec3(0.85), 0.6 * foam);
  pixel = vec4(encode(fogged(color, position)), max(mix(0.6, 0.96, deep), 0.8 * foam));
}

#else

// Each color among the four nearest samples scores by their distances from their surface's edge,
// and the best one wins. See `surface_map` in terrain_maps.h.
vec3 sharp_surface(vec2 place, float footprint) {
  ivec2 last = textureSize(surface_map, 0) - 1;
  vec2 inside = fract(place);
  vec4 samples[4];
  for (int i = 0; i < 4; ++i) {
    ivec2 offset = ivec2(i & 1, i >> 1);
    vec2 weight = mix(1.0 - inside, inside, vec2(offset));
    samples[i] = texelFetch(surface_map, clamp(ivec2(place) + offset, ivec2(0), last), 0);
    samples[i].a *= weight.x * weight.y;
  }
  vec4 scores = vec4(0.0);
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) scores[i] += samples[i].rgb == samples[j].rgb ? samples[j].a : 0.0;
  }
  float best = max(max(scores.x, scores.y), max(scores.z, scores.w));
  vec4 shares = max(1.0 - (best - scores) / (0.4 * footprint + 1e-4), 0.0);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 4; ++i) sum += samples[i].rgb * shares[i];
  return sum / dot(shares, vec4(1.0));
}

vec3 surface_color() {
  vec2 place = grid_place();
  vec2 change = fwidth(place);
  float footprint = sqrt(change.x * change.y);  // cells to a pixel
  vec3 color = sharp_surface(place, footprint);
#ifdef DETAIL
  color = mix(color, texture(surface_map, map_place()).rgb, smoothstep(0.7, 1.5, footprint));
#endif
  return decode(color);
}

void main() {
  vec4 ground = texture(normal_map, map_place());
  vec3 normal = normalize(ground.xyz * 2.0 - 1.0);
  float natural = ground.a;

  vec4 broad = noise_at(position.xy, 256.0);
  vec3 color = surface_color();
  float green = smoothstep(0.0, 0.1, color.g - color.r);
  // Steep slopes show bare rock, in layers.
  float steep = 1.0 - normal.z + 0.2 * (broad.b - 0.5);
  color = mix(mottled(color, broad, natural), vec3(0.25, 0.22, 0.19), green * smoothstep(0.22, 0.27, steep));
  float layer = abs(fract((position.z + eye_height) / 14.0 + 0.5 * broad.r) - 0.5);
  color *= mix(1.0, 0.52 + 0.45 * broad.g + 0.13 * smoothstep(0.22, 0.28, layer),
               smoothstep(0.15, 0.3, steep));
  color *= min(1.0, 0.72 / max(color.b, 0.01));  // ice and snow keep their shading in full sun
#ifdef DETAIL
  vec4 fine = noise_at(position.xy, 16.0);
  color *= 1.0 + (0.5 * fine.g + 0.7 * fine.a - 0.6) * mix(0.2, 0.4, natural);
#endif
  pixel = vec4(encode(fogged(color * daylight(normal, sunlit(position, normal)), position)), 1.0);
}

#endif
#endif
