in vec4 halo_paint;
out vec4 colour;

void main()
{
    colour = halo_paint;
}
