layout(location = 0) in vec3 position;
layout(location = 1) in vec4 place_in;
layout(location = 2) in vec3 neon_in;
out vec4 place; // across, along, tension, release
out vec3 neon;
out vec3 sheen;
out float clear;

void main()
{
    place = place_in;
    neon = neon_in;
    vec3 sight = position - eye;
    vec4 fog = fog_at(position);
    clear = 1.0 - fog.a;
    // Dark glass, which mirrors more of the sunset the flatter it is seen.
    float grazing = smoothstep(4.0, 90.0, length(sight));
    vec3 mirrored = horizon * (0.03 + 0.1 * grazing) + sun_bottom * sun_streak(sight) * (0.035 + 0.1 * grazing);
    sheen = mix(ground * 0.7 + mirrored, fog.rgb, fog.a);
    gl_Position = view_projection * vec4(position, 1.0);
}
