in vec4 paint;
out vec4 colour;

void main()
{
    colour = vec4(finish(paint.rgb), 1.0);
}
