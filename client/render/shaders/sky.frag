in vec3 sky;
out vec4 colour;

void main()
{
    colour = vec4(sky + grain(gl_FragCoord.xy), 1.0);
}
