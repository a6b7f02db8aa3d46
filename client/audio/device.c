#include "client/audio/device.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <stdio.h>
#include <sys/mman.h>

#include "client/audio/tunes.h"
#include "common/base/maths.h"

enum { VOICES = 12, SOUND_RATE_HZ = 48000 };

struct SoundDevice {
    ALCdevice *device;
    ALCcontext *context;
    ALuint sounds[SOUND_COUNT], voices[VOICES];
    int next_voice;
};

/* OpenAL Soft takes the period from a settings file and from nowhere else. */
void sound_device_configure(void)
{
    int fd = memfd_create("openal.conf", MFD_CLOEXEC);
    if (fd < 0) return;
    dprintf(fd, "[general]\nperiod_size=512\n");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    setenv("ALSOFT_CONF", path, false);
}

static void load_sound(ALuint buffer, Sound sound)
{
    ToneList tones = {0};
    tunes_add_sound(&tones, sound, 0);
    double length_s = 0;
    LIST_EACH(tone, &tones) length_s = MAX(length_s, tone->start_s + tone_length_s(tone));
    size_t frames = (size_t)(length_s * SOUND_RATE_HZ);
    float *stereo = NEW_ARRAY(float, 2 * frames);
    LIST_EACH(tone, &tones) tone_mix(tone, SOUND_RATE_HZ, 0, stereo, (int64_t)frames);
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, stereo, (ALsizei)(2 * frames * sizeof *stereo),
                 SOUND_RATE_HZ);
    free(stereo);
    LIST_RELEASE(&tones);
}

SoundDevice *sound_device_open(void)
{
    SoundDevice *device = NEW(SoundDevice);
    const ALCint attributes[] = {ALC_HRTF_SOFT, ALC_FALSE, 0};
    device->device = alcOpenDevice(NULL);
    if (device->device) device->context = alcCreateContext(device->device, attributes);
    if (!device->context) {
        sound_device_close(device);
        return NULL;
    }
    alcMakeContextCurrent(device->context);
    alGenBuffers(SOUND_COUNT, device->sounds);
    for (Sound sound = 0; sound < SOUND_COUNT; sound++) load_sound(device->sounds[sound], sound);
    alGenSources(VOICES, device->voices);
    for (int i = 0; i < VOICES; i++) alSourcei(device->voices[i], AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    return device;
}

void sound_device_close(SoundDevice *device)
{
    if (!device) return;
    if (device->context) {
        alDeleteSources(VOICES, device->voices);
        alDeleteBuffers(SOUND_COUNT, device->sounds);
        alcMakeContextCurrent(NULL);
        alcDestroyContext(device->context);
    }
    if (device->device) alcCloseDevice(device->device);
    free(device);
}

bool sound_device_is_connected(const SoundDevice *device)
{
    ALCint connected = ALC_TRUE;
    alcGetIntegerv(device->device, ALC_CONNECTED, 1, &connected);
    return connected;
}

void sound_device_set_volume(SoundDevice *device, double gain)
{
    (void)device; /* its context is the current one */
    alListenerf(AL_GAIN, (float)gain);
}

void sound_device_play(SoundDevice *device, Sound sound, double gain)
{
    ALuint voice = device->voices[device->next_voice];
    device->next_voice = (device->next_voice + 1) % VOICES;
    alSourceStop(voice);
    alSourcei(voice, AL_BUFFER, (ALint)device->sounds[sound]);
    alSourcef(voice, AL_GAIN, (float)gain);
    alSourcePlay(voice);
}
