/* tactus._native: runs libtactus without the GIL, and gives each list of the timeline as bytes. */
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include "common/analysis/tactus.h"
#include "common/audio/decoder.h"

enum { MOST_SETTINGS = 64 };

typedef struct {
    TactusOptions options;
    TactusSetting settings[MOST_SETTINGS + 1];
    int only_beats;
    Tactus *tactus;
} Analysis;

/* A converter for "O&", from (only_beats, detector, threads, ((name, value), ...)). The texts are borrowed.
 */
static int read_options(PyObject *given, void *out)
{
    Analysis *analysis = out;
    PyObject *settings;
    analysis->options.settings = analysis->settings;
    if (!PyArg_ParseTuple(given, "psiO!", &analysis->only_beats, &analysis->options.detector,
                          &analysis->options.threads, &PyTuple_Type, &settings))
        return 0;
    if (PyTuple_Size(settings) > MOST_SETTINGS) {
        PyErr_SetString(PyExc_ValueError, tactus_status_text(TACTUS_BAD_SETTING));
        return 0;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(settings); i++) {
        TactusSetting *setting = &analysis->settings[i];
        if (!PyArg_ParseTuple(PyTuple_GetItem(settings, i), "sd", &setting->name, &setting->value)) return 0;
    }
    return 1;
}

static TactusStatus start(Analysis *analysis)
{
    return (analysis->only_beats ? tactus_new_for_beats : tactus_new)(&analysis->options, &analysis->tactus);
}

#define BYTES_OF(list) \
    ((list).count ? (const char *)(list).items : ""), (Py_ssize_t)((list).count * sizeof *(list).items)

static PyObject *members_of(const TactusTimeline *song)
{
    const TactusCurve *bands = song->energy.bands;
    return Py_BuildValue(
        "{sd sd si sf sf s(iiif) sy# sy# sy# sy# sy# si s(y#y#y#)}", "duration", song->duration, "tempo",
        song->tempo, "meter", song->meter, "confidence", song->confidence, "loudness", song->loudness, "key",
        song->key.found, song->key.tonic, song->key.is_minor, song->key.confidence, "beats",
        BYTES_OF(song->beats), "onsets", BYTES_OF(song->onsets), "sections", BYTES_OF(song->sections),
        "melody", BYTES_OF(song->melody), "drums", BYTES_OF(song->drums), "energy_rate", song->energy.rate,
        "energy", BYTES_OF(bands[0]), BYTES_OF(bands[1]), BYTES_OF(bands[2]));
}

/* Called without the GIL, which it takes back. Frees the analysis. */
static PyObject *finish(Analysis *analysis, TactusStatus status, PyThreadState *thread)
{
    const TactusTimeline *song = NULL;
    if (!status) status = tactus_finish(analysis->tactus, &song);
    PyEval_RestoreThread(thread);
    if (status)
        PyErr_SetString(status == TACTUS_NO_MEMORY ? PyExc_MemoryError : PyExc_ValueError,
                        tactus_status_text(status));
    PyObject *members = status ? NULL : members_of(song);
    tactus_free(analysis->tactus);
    return members;
}

static PyObject *analyze_samples(PyObject *module, PyObject *arguments)
{
    (void)module;
    Analysis analysis = {0};
    TactusOptions *options = &analysis.options;
    Py_buffer samples;
    int planar;
    if (!PyArg_ParseTuple(arguments, "y*iipO&", &samples, &options->rate_hz, &options->channels, &planar,
                          read_options, &analysis))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    TactusStatus status = start(&analysis);
    if (!status) {
        size_t frames = (size_t)samples.len / sizeof(float) / (size_t)options->channels;
        const float *planes[TACTUS_MAX_CHANNELS];
        for (int i = 0; i < options->channels; i++)
            planes[i] = (const float *)samples.buf + (size_t)i * frames;
        status = planar ? tactus_push_planar(analysis.tactus, planes, frames)
                        : tactus_push(analysis.tactus, samples.buf, frames);
    }
    PyObject *members = finish(&analysis, status, thread);
    PyBuffer_Release(&samples);
    return members;
}

static bool push_file(int fd, Analysis *analysis, TactusStatus *status, Error *err)
{
    AudioInput input;
    audio_input_from_fd(fd, &input);
    int threads = analysis->options.threads;
    Decoder *decoder = decoder_new_parallel(&input, threads > 1 ? threads - 1 : 1, err);
    bool ok = decoder;
    if (ok) {
        analysis->options.rate_hz = decoder_format(decoder).rate_hz;
        analysis->options.channels = decoder_format(decoder).channels;
        *status = start(analysis);
    }
    for (AudioBlock block; ok && !*status;) {
        ok = decoder_next_block(decoder, &block, err);
        if (!ok || !block.frames) break;
        *status = tactus_push_planar(analysis->tactus, block.channels, (size_t)block.frames);
    }
    decoder_free(decoder);
    audio_input_close(&input);
    return ok;
}

static PyObject *analyze_file(PyObject *module, PyObject *arguments)
{
    (void)module;
    Analysis analysis = {0};
    int fd;
    if (!PyArg_ParseTuple(arguments, "iO&", &fd, read_options, &analysis)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    TactusStatus status = TACTUS_OK;
    Error err;
    if (push_file(fd, &analysis, &status, &err)) return finish(&analysis, status, thread);
    tactus_free(analysis.tactus);
    PyEval_RestoreThread(thread);
    PyErr_SetString(err.code == ERROR_IO ? PyExc_OSError : PyExc_ValueError, err.msg);
    return NULL;
}

PyMODINIT_FUNC PyInit__native(void) /* NOLINT(readability-identifier-naming): Python looks for this name */
{
    static PyMethodDef functions[] = {
        {"analyze_samples", analyze_samples, METH_VARARGS, NULL},
        {"analyze_file", analyze_file, METH_VARARGS, NULL},
        {0},
    };
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "tactus._native", .m_methods = functions};
    return PyModule_Create(&module);
}
