// From the HDR picture to the screen.
uniform sampler2D source, bloom;
uniform vec2 pixel;
uniform float amount; // of bloom
in vec2 place;
out vec4 colour;

vec3 fetch(vec2 at) { return textureLod(source, at, 0.0).rgb; }

#ifdef SMOOTH_EDGES
float brightness(vec2 step) { return min(dot(texelFetch(source, ivec2(gl_FragCoord.xy + step), 0).rgb, vec3(0.35, 0.45, 0.2)), 1.0); }

// Blurs along an edge, never across it.
vec3 picture()
{
    float a = brightness(vec2(-1, -1)), b = brightness(vec2(1, -1));
    float c = brightness(vec2(-1, 1)), d = brightness(vec2(1, 1));
    vec2 edge = vec2(a + b - c - d, b + d - a - c);
    vec2 reach = edge / (max(abs(edge.x), abs(edge.y)) + 0.08) * pixel * 0.8;
    return 0.5 * (fetch(place + reach) + fetch(place - reach));
}
#else
vec3 picture() { return texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb; }
#endif

// Leaves the palette as it was chosen, rounds off the top, and lets what overflows burn to white.
vec3 tone_map(vec3 light)
{
    const float KNEE = 0.8;
    light += 0.4 * max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
    vec3 over = max(light - KNEE, 0.0);
    return light - over * over / (over + 1.3 * (1.0 - KNEE));
}

void main()
{
    vec3 light = picture() + textureLod(bloom, place, 0.0).rgb * amount * 1.15;
    vec2 from_middle = place - 0.5;
    float vignette = 1.0 - 0.5 * dot(from_middle, from_middle);
    float grain = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    colour = vec4(tone_map(light) * vignette + grain / 255.0, 1.0);
}
