/* device.h: the default sound device, with the game's short sounds loaded into it. One is open at a time. */
#pragma once

#include "client/hub/event.h"

typedef struct SoundDevice SoundDevice;

/* Call once, before any thread starts: asks OpenAL for short mixing periods, so hits are heard sooner. */
void sound_device_configure(void);

/* May take a while, on any thread. NULL when there is no device. */
SoundDevice *sound_device_open(void);
void sound_device_close(SoundDevice *device); /* accepts NULL */

bool sound_device_is_connected(const SoundDevice *device);
void sound_device_set_volume(SoundDevice *device, double gain);
void sound_device_play(SoundDevice *device, Sound sound, double gain);
