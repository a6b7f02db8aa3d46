in vec4 halo_paint;
out vec4 colour;

void main()
{
    colour = opaque(halo_paint.rgb);
}
