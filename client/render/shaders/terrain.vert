const int COLUMNS = 44, ROWS = 46, ROW_PERIOD = 4096;
const float ROW_METRES = 7.0;
uniform vec4 rows[ROWS + 1]; // the middle of the valley floor, and the scale of the mountains
uniform int first_row;
uniform float nearest; // metres ahead, where the terrain dissolves
out vec2 cell;
out vec3 sight;
out vec3 shade;
out vec3 sunlight;
out vec4 neon; // and the strength of its halo

float random(ivec2 point)
{
    uint bits = uint(point.x + 999) * 0x9e3779b1u + uint(point.y) * 0x7f4a7c15u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return float((bits ^ (bits >> 13)) * 0x297a2d39u >> 8) / 16777216.0;
}

// Noise over cells of 2^octave, which repeats with the rows.
float noise(ivec2 point, int octave)
{
    ivec2 corner = point >> octave;
    vec2 within = vec2(point - (corner << octave)) / float(1 << octave);
    int wrap = (ROW_PERIOD >> octave) - 1, near = corner.y & wrap, far = (corner.y + 1) & wrap;
    int x = corner.x + 100 * octave;
    return mix(mix(random(ivec2(x, near)), random(ivec2(x + 1, near)), within.x),
               mix(random(ivec2(x, far)), random(ivec2(x + 1, far)), within.x), within.y);
}

void main()
{
    int column = gl_VertexID % (COLUMNS + 1) - COLUMNS / 2, row = gl_VertexID / (COLUMNS + 1);
    ivec2 point = ivec2(column, (first_row + row) & (ROW_PERIOD - 1));
    float x = float(column) * (5.0 + 0.3 * abs(float(column)));
    vec3 position = rows[row].xyz + vec3(x, 0.0, 0.0);

    float ridges = 1.0 - abs(2.0 * noise(point, 3) - 1.0);
    float shape = 0.5 * square(ridges) + 0.6 * noise(point, 2) + (random(point) - 0.5) * roughness * 0.55;
    float slope = smoothstep(0.0, 75.0, abs(x) - 17.0 * valley_width);
    // The furthest rows lie flat and rise as they near, so that no mountain pops into view.
    float reach = -position.z / (ROW_METRES * float(ROWS - 3));
    float altitude = max(shape, 0.0) * sqrt(slope) * (0.3 + 0.7 * slope) *
                     (1.0 - smoothstep(0.62, 1.0, reach));
    altitude *= smoothstep(nearest, nearest + 42.0, -position.z);
    position.y += altitude * rows[row].w * 58.0;

    cell = vec2(column, row);
    sight = position - eye;
    vec4 fog = fog_at(position);
    float clear = (1.0 - fog.a) * (1.0 - smoothstep(0.8, 1.0, reach));
    clear *= smoothstep(nearest, nearest + 28.0, -position.z);
    vec3 mirrored = sun_bottom * sun_streak(sight) * saturate(fog.a * 4.0) * 0.4 * (1.0 - slope);
    shade = mix(fog.rgb, ground + mirrored, clear) * exposure;
    sunlight = mix(horizon, sun_bottom, 0.3) * (0.08 + 0.42 * altitude) * clear * exposure;
    // The grid under the player is dimmed, to leave the foreground to the road.
    float gain = mix(0.4, 1.15, smoothstep(10.0, 80.0, length(sight))) * (1.0 + 0.45 * pulse) * grid_gain;
    neon = vec4(mix(secondary, sun_top, saturate(altitude - 0.4)) * gain * clear * exposure, 0.2 * glow);
    gl_Position = view_projection * vec4(position, 1.0);
}
