#include "client/ui/image.h"

#include <glad/gl.h>

#include "client/ui/theme.h"
#include "common/base/maths.h"

void image_set(Image *image, const Picture *picture)
{
    image_release(image);
    if (!picture->rgba) return;
    image->aspect = (float)picture->width / (float)picture->height;
    glGenTextures(1, &image->texture);
    glBindTexture(GL_TEXTURE_2D, image->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture->width, picture->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture->rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void image_release(Image *image)
{
    glDeleteTextures(1, &image->texture);
    *image = (Image){0};
}

void image_draw(Canvas *canvas, const Image *image, Box square)
{
    Point corner = canvas_to_pixels(canvas, (Point){square.x, square.y});
    float side_px = square.w * canvas_scale(canvas);
    float width = MIN(1 / image->aspect, 1);
    float height = MIN(image->aspect, 1);
    canvas_sprite(canvas, image->texture,
                  &(CanvasSprite){.pixels = {corner.x, corner.y, side_px, side_px},
                                  .source = {(1 - width) / 2, (1 - height) / 2, width, height},
                                  .top = THEME_WHITE,
                                  .bottom = THEME_WHITE});
}
