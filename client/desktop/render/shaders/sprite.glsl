// Particles, each a quad that faces the eye. A cloud is shaded as a lumpy ball.

const int kCloud = 0;  // as SpriteShape in scene/scene.h
const int kSpark = 2;

#ifdef VERTEX

layout(location = 0) in vec4 ball;  // its middle and its radius
layout(location = 1) in vec3 streak;
layout(location = 2) in vec4 shade;
layout(location = 3) in vec4 traits;  // the floor's height, the seed, nothing, and the shape

out vec2 corner;
out vec2 grain;
out float height;  // over the floor, in radii
flat out vec4 bright;
flat out vec3 dim;
flat out vec3 light;  // toward it, in the quad's axes
flat out int shape;

void main() {
  shape = int(traits.w);
  corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  vec3 right = normalize(ray_right.xyz);
  vec3 top = normalize(ray_top.xyz);
  vec2 seen = vec2(dot(streak, right), dot(streak, top));
  vec2 heading = length(seen) > 1e-4 ? normalize(seen) : vec2(1.0, 0.0);
  vec3 along = right * heading.x + top * heading.y;
  vec3 aside = top * heading.x - right * heading.y;

  float depth = dot(ball.xyz, ray_center.xyz);
  // A spark stays wide enough to see from afar.
  float radius = shape == kSpark ? max(ball.w, 0.0022 * depth) : ball.w;
  vec3 position = ball.xyz + along * corner.x * (radius + length(seen)) + aside * corner.y * radius;
  height = shape == kCloud ? (position.z - traits.x) / radius : 1.0;
  grain = corner * 0.11 + traits.y * vec2(37.0, 91.0);

  vec3 toward = normalize(to_sun.xyz + vec3(0.0, 0.0, 0.8));
  light = vec3(dot(toward, along), dot(toward, aside), -dot(toward, ray_center.xyz));
  vec3 color = decode(shade.rgb);
  // What is about to fill the picture fades, so that the driver can still see.
  float clear = smoothstep(0.6, shape == kCloud ? 3.0 + 1.5 * radius : 2.0, depth);
  bright = vec4(encode(fogged(color * (0.6 * kSunlight + 0.7 * kSkylight), ball.xyz)),
                shade.a * clear);
  dim = encode(fogged(color * (0.14 * kSunlight + 0.8 * kSkylight), ball.xyz));
  if (shape == kSpark) {
    bright.rgb = vec3(1.0, 0.98, 0.8);
    dim = shade.rgb;
  }
  gl_Position = bright.a < 0.004 ? vec4(2.0, 2.0, 2.0, 1.0) : to_clip * vec4(position, 1.0);
}

#else

in vec2 corner;
in vec2 grain;
in float height;
flat in vec4 bright;
flat in vec3 dim;
flat in vec3 light;
flat in int shape;
out vec4 pixel;

void main() {
  vec4 lumps = textureLod(noise_map, grain, 0.0) - 0.5;
  float reach = length(corner);
  if (shape != kSpark) reach *= max(1.2 + 0.9 * lumps.g + 0.3 * lumps.a, 1.0);
  float inside = 1.0 - smoothstep(shape == kCloud ? 0.55 : 0.75, 1.0, reach);
  vec3 normal = vec3(corner + 0.7 * lumps.gb, sqrt(max(1.0 - reach * reach, 0.0)));
  float lit = shape == kSpark ? 1.0 - smoothstep(0.0, 0.6, length(corner - vec2(0.35, 0.0)))
                              : smoothstep(-0.1, 0.6, dot(normal, light));
  pixel = vec4(mix(dim, bright.rgb, lit), bright.a * inside * smoothstep(0.0, 0.45, height));
}

#endif
