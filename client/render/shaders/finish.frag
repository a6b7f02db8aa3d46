// From the HDR picture to the screen.
uniform sampler2D source, bloom;
flat in ivec2 last_pixel;
flat in float amount; // of bloom
in vec2 place;
out vec4 colour;

vec3 fetch(ivec2 at) { return texelFetch(source, at, 0).rgb; }

#ifdef SMOOTH_EDGES
// Blurs along an edge, never across it.
vec3 picture(ivec2 here)
{
    ivec2 before = max(here - 1, 0), after = min(here + 1, last_pixel);
    vec3 middle = fetch(here), left = fetch(ivec2(before.x, here.y)), right = fetch(ivec2(after.x, here.y));
    vec3 below = fetch(ivec2(here.x, before.y)), above = fetch(ivec2(here.x, after.y));
    vec2 edge = abs(vec2(dot(above - below, vec3(1.0)), dot(right - left, vec3(1.0))));
    edge *= 0.3 / (edge.x + edge.y + 0.06);
    return middle * (1.0 - 2.0 * (edge.x + edge.y)) + (left + right) * edge.x + (below + above) * edge.y;
}
#else
vec3 picture(ivec2 here) { return fetch(here); }
#endif

// Leaves the palette as it was chosen, and rounds off the top so that 1.15 is white.
vec3 tone_map(vec3 light)
{
    vec3 over = clamp(light - 0.85, 0.0, 0.3);
    return min(light, 1.15) - over * over / 0.6;
}

void main()
{
    vec3 light = picture(ivec2(gl_FragCoord.xy)) * HEADROOM;
    // Bloom falls on the dark round a light. On the light itself it would only bleach the colour.
    float room = max(1.0 - 0.8 * max(light.r, max(light.g, light.b)), 0.2);
    light += textureLod(bloom, place, 0.0).rgb * (amount * room);
    colour = vec4(tone_map(light), 1.0);
}
