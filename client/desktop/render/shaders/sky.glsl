// One triangle over the whole picture, behind everything: the sun, clouds and far hills.

#ifdef VERTEX

out vec3 direction;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  direction = (ray_center + ray_right * corner.x + ray_top * corner.y).xyz;
  gl_Position = vec4(corner, 1.0, 1.0);
}

#else

in vec3 direction;
out vec4 pixel;

// Three ranges, each lower and less hazy than the last, which goes on under the level's edge.
vec3 with_hills(vec3 color, vec3 ray, float blur) {
  vec2 bearing = ray.xy / max(length(ray.xy), 1e-4);
  vec3 crests = textureLod(noise_map, bearing * vec2(0.13, 0.11), 0.0).bgr;
  crests = (crests - vec3(0.2, 0.3, 0.35)) * vec3(0.17, 0.13, 0.08);
  vec3 haze = sky(vec3(bearing, 0.0));
  for (int range = 0; range < 3; ++range) {
    float below = crests[range] - ray.z;
    // Mist lies at the foot of each.
    float clear = (0.34 + 0.15 * float(range)) * (1.0 - 0.3 * smoothstep(0.0, 0.05, below));
    vec3 land = mix(vec3(0.08, 0.22, 0.48), vec3(0.06, 0.24, 0.24), 0.5 * float(range));
    color = mix(color, mix(haze, land, clear), smoothstep(0.0, blur, below));
  }
  return color;
}

void main() {
  vec3 ray = normalize(direction);
  vec3 color = sky(ray) + kSunlight * smoothstep(0.9990, 0.9996, dot(ray, to_sun.xyz));

  vec2 overhead = ray.xy / (max(ray.z, 0.0) + 0.16) * 0.11 + seconds / 1024.0;
  vec4 vapor = texture(noise_map, overhead);
  float density = 0.85 * vapor.r + 0.15 * vapor.a;
  vec3 cloud = mix(vec3(1.0, 0.98, 0.95), vec3(0.74, 0.78, 0.86), smoothstep(0.6, 0.8, density));
  float cover = smoothstep(0.55, 0.64, density) * smoothstep(0.02, 0.2, ray.z);
  color = mix(color, cloud, 0.9 * cover);
  float blur = 1.5 * fwidth(ray.z) + 1e-5;
  if (ray.z < 0.14) color = with_hills(color, ray, blur);
  pixel = vec4(encode(color), 1.0);
}

#endif
