#include "client/render/screenshot.h"

#include <png.h>

#include "client/render/gl.h"
#include "common/base/memory.h"

bool screenshot_save(const char *path, int width_px, int height_px, Error *err)
{
    unsigned char *pixels = NEW_ARRAY(unsigned char, (size_t)width_px *height_px * 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width_px, height_px, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width_px,
                       .height = (png_uint_32)height_px,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    /* A negative stride, because GL's rows run from the bottom up. */
    bool written = png_image_write_to_file(&image, path, 0, pixels, -width_px * 3, NULL);
    free(pixels);
    return written || error_set(err, ERROR_IO, "cannot write the screenshot %s: %s", path, image.message);
}
