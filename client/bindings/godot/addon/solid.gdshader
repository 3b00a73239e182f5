// COLOR and CUSTOM0 are the colors and the finishes of the C API's sb_mesh.
shader_type spatial;

uniform vec3 paint;  // sRGB
uniform bool braking;
uniform sampler2D picture : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D opacity_mask : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D paint_mask : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform vec3 wrap;  // along u and v: 0 repeats, 1 mirrors and 2 clamps
uniform bool is_smooth = true;

varying float gloss;
varying vec2 glow;  // of all of it, and of its red

void vertex() {
	gloss = CUSTOM0.x;
	glow = vec2(CUSTOM0.y, braking ? CUSTOM0.z : 0.0);
	// A road's markings stay above the coarser terrain in the distance.
	VERTEX.y += CUSTOM0.w * 0.002 * length((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz);
}

void fragment() {
	vec2 texels = vec2(textureSize(picture, 0));
	vec2 uv = mix(UV, 1.0 - abs(mod(UV, 2.0) - 1.0), equal(wrap.xy, vec2(1.0)));
	uv = mix(uv, clamp(uv, 0.5 / texels, 1.0 - 0.5 / texels), notEqual(wrap.xy, vec2(0.0)));
	uv = is_smooth ? uv : (floor(uv * texels) + 0.5) / texels;
	vec3 texel = textureGrad(picture, uv, dFdx(UV), dFdy(UV)).rgb;
	vec3 own = COLOR.rgb * texel;
	float painted = COLOR.a * textureGrad(paint_mask, uv, dFdx(UV), dFdy(UV)).r;
	vec3 color = mix(own, paint * texel, painted);
	if (textureGrad(opacity_mask, uv, dFdx(UV), dFdy(UV)).r < 0.5) {
		discard;
	}
	ALBEDO = OUTPUT_IS_SRGB ? color : pow(color, vec3(2.2));
	ROUGHNESS = mix(1.0, 0.2, gloss);
	SPECULAR = 0.5 * gloss;
	EMISSION = ALBEDO * (glow.x + glow.y * smoothstep(1.4, 2.0, own.r / (max(own.g, own.b) + 0.03)));
}
