"""Prints, as a JSON list, the beats that librosa finds with its defaults in each file named."""

import json
import sys

import librosa

found = []
for name in sys.argv[1:]:
    samples, rate_hz = librosa.load(name)
    found.append(librosa.beat.beat_track(y=samples, sr=rate_hz, units="time")[1].tolist())
print(json.dumps(found))
