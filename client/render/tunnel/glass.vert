layout(location = 0) in vec3 position;
layout(location = 1) in vec4 place_in; // across, along, tension, release
layout(location = 2) in vec3 neon_in;
out vec2 place;
out vec3 gains; // of the corners' glow, a build's chevrons and the panes
out vec3 neon;
out vec4 tint;

void main()
{
    float tension = saturate(place_in.z * 1.5), range = length(position - eye);
    float present = 1.0 - smoothstep(75.0, 112.0, range);
    place = place_in.xy;
    float panes = 0.07 + mix(0.1, 0.26, smoothstep(7.0, 18.0, range)) * place_in.z + 0.05 * place_in.w;
    gains = vec3((0.17 + 0.06 * pulse) * glow, place_in.z * 0.3, panes);
    // The nearest walls sweep the edges of the screen, and are dimmed so as not to flicker there.
    float gain = mix(0.4, 1.0, smoothstep(4.0, 12.0, range)) * mix(1.0, 0.3, smoothstep(10.0, 45.0, range));
    neon = neon_in * present * gain * exposure;
    // Clear beside the player, but dark underfoot and ahead, where the platforms are read. A build darkens it
    // all.
    float underfoot = smoothstep(0.05, 0.4, dot(eye - position, sky_up) / range);
    float smoke =
        max(mix(GLASS_SMOKE, 0.96, smoothstep(12.0, 27.0, range)), max(0.58 * underfoot, 0.55 * tension));
    vec3 dark = ground * min(1.0, 0.04 / dot(ground, vec3(0.3, 0.6, 0.1)));
    tint = vec4((dark + neon_in * 0.05) * exposure, 1.0) * smoke;
    put(position);
}
