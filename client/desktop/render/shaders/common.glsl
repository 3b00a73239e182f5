// Light, sky and fog, for every shader. Positions are in meters from the eye, along the world's
// axes, so that floats stay exact however far out the eye is. Colors are linear until `encode`.

// Matches FrameUniforms in frame_uniforms.h.
layout(std140) uniform Frame {
  mat4 to_clip;
  mat4 to_shadow;
  vec4 ray_center;  // the ray through the picture's middle, and its change to the right and top
  vec4 ray_right;
  vec4 ray_top;
  vec4 to_sun;
  vec2 noise_origin;  // the eye's x and y, less whole multiples of 4096 m
  float eye_height;
  float seconds;
  float terrain_tolerance;
  float fade_distance;
};

uniform sampler2D noise_map;
uniform sampler2DShadow shadow_map;

const vec3 kSunlight = vec3(1.18, 1.02, 0.78);
const vec3 kSkylight = vec3(0.36, 0.46, 0.66);
const vec3 kBounce = vec3(0.24, 0.23, 0.18);
const vec3 kHorizon = vec3(0.70, 0.79, 0.87);
const vec3 kZenith = vec3(0.07, 0.25, 0.68);
const float kFogDistance = 3000.0;

// A gamma of 2 stands in for sRGB's, and is far cheaper on software OpenGL.
vec3 decode(vec3 color) { return color * color; }
vec3 encode(vec3 color) { return sqrt(color); }

vec3 sky(vec3 ray) {
  float low = 1.0 - max(ray.z, 0.0);
  low *= low;
  float sunward = max(dot(ray, to_sun.xyz), 0.0);
  sunward *= sunward;
  return mix(kZenith, kHorizon, low * low * low) + vec3(0.22, 0.19, 0.05) * sunward * sunward;
}

vec3 fogged(vec3 color, vec3 position) {
  float range = length(position);
  float depth = range / kFogDistance;
  return mix(sky(position / range), color, 1.0 / (1.0 + depth + 0.5 * depth * depth));
}

vec3 daylight(vec3 normal, float sun) {
  return kSunlight * sun * max(dot(normal, to_sun.xyz), 0.0) +
         mix(kBounce, kSkylight, 0.5 + 0.5 * normal.z);
}

// Patches of lush and dry ground give a sense of speed. `broad` is noise with a period of 256 m.
vec3 mottled(vec3 color, vec4 broad, float natural) {
  float dry = smoothstep(0.3, 0.75, 0.7 * broad.r + 0.3 * broad.a);
  float green = smoothstep(0.0, 0.1, color.g - color.r);
  return color * (1.0 + natural * (dry - 0.5) * mix(vec3(0.2), vec3(0.6, 0.25, 0.0), green));
}

#ifdef FRAGMENT

uniform sampler2D dither_map;

// From `solid_from` meters to a quarter of that, ever fewer of a surface's pixels are drawn.
bool dithered_away(vec3 position, float solid_from) {
  ivec2 place = ivec2(gl_FragCoord.xy) & (textureSize(dither_map, 0) - 1);
  return smoothstep(0.25, 1.0, length(position) / solid_from) < texelFetch(dither_map, place, 0).r;
}

// `period` must divide 4096 m.
vec4 noise_at(vec2 position, float period) {
  return texture(noise_map, (position + noise_origin) / period);
}

// 1 in full sun and 0 in shadow. Shadows fade toward the map's border.
float sunlit(vec3 position, vec3 normal) {
  float texel = 1.0 / float(textureSize(shadow_map, 0).x);
  vec3 place = (to_shadow * vec4(position + normal * 170.0 * texel, 1.0)).xyz;
  float border = smoothstep(0.85, 1.0, max(max(abs(place.x), abs(place.y)), abs(place.z)));
  place = place * 0.5 + 0.5;
#ifdef DETAIL
  float lit = 0.0;
  for (int tap = 0; tap < 4; ++tap) {
    vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * 1.2 * texel;
    lit += 0.25 * textureLod(shadow_map, place + vec3(offset, 0.0), 0.0);
  }
#else
  float lit = textureLod(shadow_map, place, 0.0);
#endif
  return max(lit, border);
}

// Adds what a polished surface mirrors: the sky, more so at a glancing angle, and the sun.
vec3 polished(vec3 color, vec3 ray, vec3 normal, float gloss, float sun) {
  vec3 mirrored = reflect(ray, normal);
  float glancing = 1.0 - abs(dot(ray, normal));
  glancing *= glancing;
  vec3 surroundings = mix(kBounce, sky(mirrored), smoothstep(-0.15, 0.05, mirrored.z));
  return mix(color, surroundings, gloss * (0.06 + 0.6 * glancing * glancing)) +
         kSunlight * sun * gloss * pow(max(dot(mirrored, to_sun.xyz), 0.0), 70.0);
}

#endif
