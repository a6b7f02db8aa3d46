// Blurs a smaller picture up, to be blended in by `amount`.
uniform sampler2D source;
flat in vec2 pixel;
flat in float amount;
in vec2 place;
out vec4 colour;

void main()
{
    vec2 other = vec2(pixel.x, -pixel.y);
    vec3 sum = textureLod(source, place + pixel, 0.0).rgb + textureLod(source, place - pixel, 0.0).rgb +
               textureLod(source, place + other, 0.0).rgb + textureLod(source, place - other, 0.0).rgb;
    colour = vec4(sum * 0.25, amount);
}
