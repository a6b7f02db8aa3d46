// Put before every scene shader. Colours are display values, which may pass 1: those bloom and burn to white.
//
// Only vertex shaders read this block. A software rasteriser loads each uniform again for every few pixels,
// at three times the cost of an interpolated value.

layout(std140) uniform Scene {
    mat4 view_projection;
    vec3 eye;          float fog_thickness;
    vec3 sky_right;    float cloud_drift;
    vec3 sky_up;       float stripe_drift;
    vec3 sky_forward;  float glow;
    vec3 sun;          float sun_radius;
    vec3 zenith;       float exposure;
    vec3 horizon;      float roughness;
    vec3 sun_top;      float pulse;
    vec3 sun_bottom;   float heat;
    vec3 ground;       float grid_gain;
    vec3 secondary;    float valley_width;
};

float saturate(float value) { return clamp(value, 0.0, 1.0); }
float square(float value) { return value * value; }
float from_whole(float value) { return abs(fract(value + 0.5) - 0.5); }

// Multisampling reads inputs from outside a sliver of a triangle, and bloom would show each wild value.
vec4 opaque(vec3 colour) { return vec4(clamp(colour, 0.0, 1.0), 1.0); }

// Noise of one step in eight bits, which breaks up the bands of a slow gradient.
float grain(vec2 pixel) { return (fract(dot(pixel, vec2(0.7549, 0.5698))) - 0.5) / 255.0; }

// How much of a pixel a line covers, given the pixels in one unit. One thinner than a pixel fades instead of
// flickering.
float line_cover(float from_line, float half_width, float pixels)
{
    return saturate(min((half_width - from_line) * pixels * 0.83 + 0.5, 1.66 * half_width * pixels));
}

// The sky without its clouds, which is also the colour of the fog in that direction.
vec3 sky_colour(vec3 direction)
{
    float elevation = dot(direction, sky_up);
    float height = elevation > 0.0 ? elevation * mix(9.0, 7.0, heat) : elevation * -11.0;
    float low = 1.0 / square(1.0 + height * (0.4 + 0.5 * height));
    float near_sun = 1.0 / (1.0 + (1.0 - dot(direction, sun)) * 0.7 / square(sun_radius));
    vec3 between = mix(secondary * vec3(0.42, 0.25, 0.62), vec3(0.34, 0.05, 0.5), saturate(2.0 * heat - 1.0));
    vec3 light = between * sqrt(low) * (1.0 - low) + horizon * low * (0.62 + 0.35 * near_sun) +
                 sun_bottom * square(near_sun) * 0.3 * (1.0 - low);
    return zenith + light * smoothstep(-0.19, -0.02, elevation);
}

// The fog's colour, and how much of a point it hides.
vec4 fog_at(vec3 position)
{
    vec3 sight = position - eye;
    float range = length(sight);
    return vec4(sky_colour(sight / range), 1.0 - exp(-square(range * fog_thickness / 235.0)));
}

// The streak that the sun leaves on a glossy floor.
float sun_streak(vec3 sight)
{
    float ahead = max(dot(sight, sky_forward), 0.01);
    return 1.0 / (1.0 + square(square(dot(sight, sky_right) / (ahead * sun_radius * 1.1))));
}
