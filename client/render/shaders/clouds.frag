uniform sampler2D clouds;
in vec3 sky;
in vec3 cloud_light;
in vec2 overhead;
out vec4 colour;

void main()
{
    colour = vec4(sky + cloud_light * textureLod(clouds, overhead, 0.0).r + grain(gl_FragCoord.xy), 1.0);
}
