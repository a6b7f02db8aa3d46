// Averages into a smaller picture. The first step, whose `amount` is 1, keeps only the lights.
uniform sampler2D source;
flat in vec2 pixel;
flat in float amount;
in vec2 place;
out vec4 colour;

vec3 tap(vec2 offset) { return textureLod(source, place + offset, 0.0).rgb; }

void main()
{
    vec2 reach = pixel * (0.5 - 0.25 * amount), other = vec2(reach.x, -reach.y);
    vec3 mean = 0.25 * (tap(reach) + tap(-reach) + tap(other) + tap(-other));
    vec3 light = mean * HEADROOM;
    light *= smoothstep(0.25, 1.1, max(max(light.r, light.g), light.b));
    colour = vec4(mix(mean, light, amount), 1.0);
}
