// One triangle over the whole picture, behind everything.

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

void main() {
  vec3 ray = normalize(direction);
  vec3 color = sky(ray) + kSunlight * smoothstep(0.9990, 0.9996, dot(ray, to_sun.xyz));

  vec2 overhead = ray.xy / (max(ray.z, 0.0) + 0.16) * 0.11 + seconds / 1024.0;
  vec4 vapor = texture(noise_map, overhead);
  float density = 0.85 * vapor.r + 0.15 * vapor.a;
  vec3 cloud = mix(vec3(1.0, 0.98, 0.95), vec3(0.74, 0.78, 0.86), smoothstep(0.6, 0.8, density));
  float cover = smoothstep(0.55, 0.64, density) * smoothstep(0.02, 0.2, ray.z);
  pixel = vec4(encode(mix(color, cloud, 0.9 * cover)), 1.0);
}

#endif
