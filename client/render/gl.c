#include "client/render/gl.h"

static bool attach_stage(GLuint program, GLenum stage, const char *body, const GlProgramOpts *opts,
                         Error *err)
{
    const char *parts[] = {"#version 330 core\n", opts->prelude ? opts->prelude : "", "\n#line 1\n", body};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[512] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        error_set(err, ERROR_INTERNAL, "the graphics driver rejected the %s shader: %s", opts->name, log);
    }
    glDeleteShader(shader);
    return compiled;
}

static bool link_stages(GLuint program, const char *name, Error *err)
{
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return true;
    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return error_set(err, ERROR_INTERNAL, "the graphics driver could not link the %s shader: %s", name, log);
}

GLuint gl_program_new(const GlProgramOpts *opts, Error *err)
{
    GLuint program = glCreateProgram();
    if (attach_stage(program, GL_VERTEX_SHADER, opts->vertex, opts, err) &&
        attach_stage(program, GL_FRAGMENT_SHADER, opts->fragment, opts, err) &&
        link_stages(program, opts->name, err))
        return program;
    glDeleteProgram(program);
    return 0;
}

GlMesh gl_mesh_make(const GlMeshOpts *opts)
{
    GlMesh mesh = {.vertex_bytes = opts->vertex_bytes};
    glGenVertexArrays(1, &mesh.array);
    glGenBuffers(1, &mesh.buffer);
    glBindVertexArray(mesh.array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh.buffer);
    for (GLuint i = 0; i < GL_MESH_ATTRIBUTES_MAX && opts->attributes[i].components; i++) {
        const GlAttribute *attribute = &opts->attributes[i];
        GLenum type = attribute->type ? attribute->type : GL_FLOAT;
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, attribute->components, type, type != GL_FLOAT, (GLsizei)opts->vertex_bytes,
                              (const void *)attribute->offset); // NOLINT(performance-no-int-to-ptr): GL's way
    }
    return mesh;
}

void gl_mesh_upload(const GlMesh *mesh, const void *vertices, size_t count)
{
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * mesh->vertex_bytes), vertices, GL_STREAM_DRAW);
}

void gl_mesh_release(GlMesh *mesh)
{
    glDeleteBuffers(1, &mesh->buffer);
    glDeleteVertexArrays(1, &mesh->array);
    *mesh = (GlMesh){0};
}
