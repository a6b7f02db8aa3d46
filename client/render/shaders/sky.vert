const int COLUMNS = 24, ROWS = 24;
out vec3 sight;

void main()
{
    vec2 screen = vec2(gl_VertexID % (COLUMNS + 1), gl_VertexID / (COLUMNS + 1)) / vec2(COLUMNS, ROWS) * 2.0 - 1.0;
    sight = normalize(view_forward + screen.x * view_right + screen.y * view_up);
    gl_Position = vec4(screen, 0.99999, 1.0);
}
