layout(location = 0) in vec3 position;
layout(location = 1) in vec4 place_in;
layout(location = 2) in vec3 neon_in;
out vec4 place; // across, along, tension, release
out vec3 neon;
out vec4 tint;

void main()
{
    place = place_in;
    float range = length(position - eye);
    float present = 1.0 - smoothstep(85.0, 135.0, range);
    neon = neon_in * present * mix(1.0, 0.35, smoothstep(8.0, 50.0, range));
    // Clear beside the player and dark ahead, where the platforms are read. A build shuts the view out.
    float smoke = mix(0.22, 0.93, smoothstep(6.0, 26.0, range));
    tint = vec4(ground + neon_in * 0.045, 1.0) * mix(smoke, 0.97, saturate(place.z * 1.45)) * present;
    gl_Position = view_projection * vec4(position, 1.0);
}
