const int COLUMNS = 44, ROWS = 46, ROW_PERIOD = 4096;
const float ROW_METRES = 7.0;
uniform vec4 rows[ROWS + 1]; // the middle of the valley floor, and the scale of the mountains
uniform int first_row;
out vec2 cell;
out vec3 sight;
out vec4 fog;
out float altitude;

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
    altitude = max(shape, 0.0) * sqrt(slope) * (0.3 + 0.7 * slope) * (1.0 - smoothstep(0.62, 1.0, reach));
    position.y += altitude * rows[row].w * 58.0;

    cell = vec2(column, row);
    sight = position - eye;
    fog = fog_at(position);
    fog.a = max(fog.a, smoothstep(0.8, 1.0, reach));
    gl_Position = view_projection * vec4(position, 1.0);
}
