// Pieces of tire tracks, each a quad between two lines across the track.

#ifdef VERTEX

layout(location = 0) in vec4 from_middle;  // w is the opacity
layout(location = 1) in vec3 from_left;
layout(location = 2) in vec4 to_middle;
layout(location = 3) in vec3 to_left;
layout(location = 4) in vec3 shade;

out vec3 position;
out float across;
out vec4 stain;

void main() {
  bool first = gl_VertexID < 2;
  vec4 middle = first ? from_middle : to_middle;
  across = float(gl_VertexID & 1) * 2.0 - 1.0;
  position = middle.xyz + (first ? from_left : to_left) * across;
  // Over the terrain's coarser levels of detail, and over road markings.
  position.z += 0.03 + terrain_tolerance * length(position);
  stain = vec4(decode(shade), middle.w);
  gl_Position = to_clip * vec4(position, 1.0);
}

#else

in vec3 position;
in float across;
in vec4 stain;
out vec4 pixel;

void main() {
  const vec3 up = vec3(0.0, 0.0, 1.0);
  float blur = fwidth(across);
  float edge = 1.0 - smoothstep(0.7 - blur, 1.0, abs(across));
  float grooves = 1.0 - 0.18 * max(1.0 - 3.0 * blur, 0.0) * (1.0 + cos(across * 12.0));
  float wear = 0.6 + 0.8 * noise_at(position.xy, 16.0).g;
  vec3 lit = stain.rgb * daylight(up, sunlit(position, up));
  pixel = vec4(encode(fogged(lit, position)), min(stain.a * edge * grooves * wear, 1.0));
}

#endif
