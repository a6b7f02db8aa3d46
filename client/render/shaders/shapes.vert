layout(location = 0) in vec3 position;
layout(location = 1) in vec4 stroke_in;
layout(location = 2) in vec4 paint_in;
out vec4 stroke; // along, across, half length, the core's share
out vec4 paint;

void main()
{
    stroke = stroke_in;
    paint = paint_in;
    gl_Position = view_projection * vec4(position, 1.0);
}
