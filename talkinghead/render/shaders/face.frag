uniform sampler2D albedo;
uniform sampler2D detail;  // gloss, and the shading of wrinkles around 0.5

in vec3 diffuse;
in vec2 uv;
in vec2 shine_wrinkles;
in vec3 rest_position;
in vec3 eye_normal;

out vec4 pixel;

const float IRIS_RADIUS = 0.435, PUPIL_RADIUS = 0.16;  // as painted

// Close fits to the sRGB curves. A CPU takes far longer over pow() or an sRGB texture.
vec3 to_linear(vec3 c) {
    return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

vec3 to_srgb(vec3 c) {
    return min(1.13005 * sqrt(max(c - 0.00228, 0.00082)) - 0.13448 * c + 0.005719, 12.92 * c);
}

vec3 eye() {
    vec2 from_centre = uv * 2.0 - 1.0;
    float radius = length(from_centre) + 1e-4;
    float pupil = PUPIL_RADIUS * (1.0 + 0.5 * state.x);
    float stretch = radius < pupil ? radius / pupil : max(IRIS_RADIUS - radius, 0.0) / (IRIS_RADIUS - pupil);
    vec2 painted = from_centre * (1.0 + (PUPIL_RADIUS - pupil) * stretch / radius);
    vec3 colour = to_linear(texture(albedo, painted * 0.5 + 0.5).rgb);

    bool left = rest_position.x > 0.0;
    vec4 extent = left ? opening[3] : opening[6];
    float across = clamp((rest_position.x - extent.x) * extent.y, -1.0, 1.0);
    float below_lid = cubic(left ? opening[4] : opening[7], across) - rest_position.y;
    float above_lid = rest_position.y - cubic(left ? opening[5] : opening[8], across);
    float open = mix(0.16, 0.92, smoothstep(-0.5, 4.8, below_lid))
        * mix(0.6, 1.0, smoothstep(-0.3, 1.3, above_lid)) * (1.0 - 0.35 * across * across);

    // The cornea is more curved than the ball, which draws the catchlight toward the pupil.
    vec3 view = normalize(camera.xyz);
    float off_key = distance(normalize(eye_normal), normalize(view + vec3(0.3, 0.22, 0.3) * light_direction[0].xyz));
    float catchlight = 0.9 * smoothstep(0.082, 0.04, off_key) + 0.03 * smoothstep(0.3, 0.0, off_key);
    return colour * diffuse * open + catchlight * smoothstep(0.0, 1.0, below_lid);
}

void main() {
    vec4 texel = vec4(1.0);
#if defined(ALBEDO)
    texel = texture(albedo, uv);
#endif
#if defined(MASK)
    if (texel.a < 0.5) discard;
#endif
    vec3 base = to_linear(texel.rgb);

#if defined(GUIDES)
    vec3 light = vec3(0.75, 0.02, 0.04);
#elif defined(EXPOSED)
    vec3 light = diffuse + shine_wrinkles.x;
#elif defined(CLAY) && !defined(EYE) && !defined(MOUTH)
    vec3 light = diffuse;
#elif defined(WIREFRAME)
    vec3 light = vec3(0.7, 0.75, 0.8);
#elif defined(FLAT)
    vec3 facet = normalize(cross(dFdy(rest_position), dFdx(rest_position)));
    vec3 light = base * diffuse * (ambient.rgb
        + light_colour[0].rgb * max(dot(facet, light_direction[0].xyz), 0.0)
        + light_colour[1].rgb * max(dot(facet, light_direction[1].xyz), 0.0));
#elif defined(SKIN) && defined(DETAIL)
    vec2 fine = texture(detail, uv).rg;
    float crease = (fine.g - 0.502) * shine_wrinkles.y;
    vec3 light = base * diffuse * (1.0 + crease * vec3(1.05, 1.3, 1.35)) + shine_wrinkles.x * fine.r;
#elif defined(SKIN)
    vec3 light = base * diffuse + shine_wrinkles.x * 0.3;
#elif defined(HAIR)
    vec3 light = base.g * (diffuse + shine_wrinkles.x * base.g * 4.0);
#elif defined(EYE)
    vec3 light = eye();
#elif defined(MOUTH)
    vec3 light = (diffuse + shine_wrinkles.x) * light_in_mouth(rest_position);
#elif defined(PLAIN)
    vec3 light = diffuse * (gl_FrontFacing ? 1.0 : 0.45);
#else
    vec3 light = base * diffuse;
#endif

#if defined(BLEND)
    pixel = vec4(to_srgb(light), texel.a);
#else
    pixel = vec4(to_srgb(light), 1.0);
#endif
}
