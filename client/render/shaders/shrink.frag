// Averages into a smaller picture, keeping only what is brighter than `amount`.
uniform sampler2D source;
uniform vec2 pixel;
uniform float amount;
in vec2 place;
out vec4 colour;

void main()
{
    vec2 reach = pixel * (amount > 0.0 ? 0.25 : 0.5), other = vec2(reach.x, -reach.y);
    vec3 mean = 0.25 * (textureLod(source, place + reach, 0.0).rgb + textureLod(source, place - reach, 0.0).rgb +
                        textureLod(source, place + other, 0.0).rgb + textureLod(source, place - other, 0.0).rgb);
    float brightest = max(max(mean.r, mean.g), max(mean.b, 1e-3));
    colour = vec4(mean * max(brightest - amount, 0.0) / brightest, 1.0);
}
