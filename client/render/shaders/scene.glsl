// Put before every scene shader. Colours are display values, which may pass 1: those bloom and burn to white.

layout(std140) uniform Scene {
    mat4 view_projection;
    vec3 eye;          float fog_thickness;
    vec3 view_right;   float roughness;       // view_right and view_up reach the edges of the screen
    vec3 view_up;      float valley_width;
    vec3 view_forward; float glow;
    vec3 sky_right;    float cloud_drift;
    vec3 sky_up;       float stripe_drift;
    vec3 sky_forward;  float road_half_width;
    vec3 sun;          float sun_radius;
    vec3 zenith;       float exposure;
    vec3 horizon;      float burn;            // 0 when tone mapping follows
    vec3 sun_top;      float pulse;
    vec3 sun_bottom;   float heat;
    vec3 ground;       float flow;
    vec3 secondary;    float bass;
};

float saturate(float value) { return clamp(value, 0.0, 1.0); }
float square(float value) { return value * value; }

vec3 finish(vec3 colour)
{
    colour *= exposure;
    return colour + burn * max(max(colour.r, max(colour.g, colour.b)) - 1.0, 0.0);
}

// How much of a pixel a line covers. One thinner than a pixel fades instead of flickering.
float line_cover(float from_line, float half_width, float pixel)
{
    float drawn = max(half_width, 0.6 * pixel);
    return saturate((drawn - from_line) / pixel + 0.5) * half_width / drawn;
}

float from_whole(float value) { return abs(fract(value + 0.5) - 0.5); }

// The sky without its clouds, which is also the colour of the fog in that direction.
vec3 sky_colour(vec3 direction, float elevation)
{
    float height = elevation > 0.0 ? elevation * mix(7.5, 5.5, heat) : elevation * -9.0;
    float low = 1.0 / square(1.0 + height * (0.55 + 0.45 * height));
    float near_sun = 1.0 / (1.0 + (1.0 - dot(direction, sun)) * 14.0);
    vec3 between = 0.5 * secondary * vec3(0.55, 0.3, 0.9);
    return zenith + between * sqrt(low) * (1.0 - low) + horizon * low * (0.5 + 0.45 * near_sun) +
           sun_bottom * square(near_sun) * 0.16;
}

// The fog's colour, and how much of a point it hides.
vec4 fog_at(vec3 position)
{
    vec3 sight = position - eye;
    float range = length(sight);
    vec3 direction = sight / range;
    return vec4(sky_colour(direction, dot(direction, sky_up)), 1.0 - exp(-square(range * fog_thickness / 250.0)));
}

// The streak that the sun leaves on a glossy floor.
float sun_streak(vec3 sight)
{
    float ahead = max(dot(sight, sky_forward), 0.01);
    return 1.0 / (1.0 + square(square(dot(sight, sky_right) / (ahead * sun_radius * 0.8))));
}
