"""Counts flashes in frames, after WCAG 2.3.1.

A flash is a pair of opposing changes over a quarter of a ten-degree field, which WCAG takes to be a third of
the screen each way. So the frames are averaged over tiles a sixth of the screen each way, at every half-tile
step, and each tile is followed through time. A general flash changes relative luminance by 0.1; a red one
changes (R - G - B) * 320 by 20 where red is 80% of the colour.
"""

import numpy as np

LUMINANCE_STEP = 0.1
LUMINANCE_WEIGHTS = np.float32([0.2126, 0.7152, 0.0722])
RED_STEP = 20 / 320
_CODES = np.arange(256) / 255
LINEAR = np.where(_CODES <= 0.04045, _CODES / 12.92, ((_CODES + 0.055) / 1.055) ** 2.4).astype(np.float32)


def tile_means(picture):
    height, width = picture.shape
    halves = (
        picture[: height // 12 * 12, : width // 12 * 12].reshape(12, height // 12, 12, -1).mean(axis=(1, 3))
    )
    return ((halves[:-1, :-1] + halves[1:, :-1] + halves[:-1, 1:] + halves[1:, 1:]) / 4).ravel()


def reversals(series, step):
    """For each frame and tile, whether it has just moved `step` away from its last peak or trough."""
    found = np.zeros(series.shape, dtype=int)
    low, high, heading = series[0], series[0], np.zeros(series.shape[1])
    for frame, value in enumerate(series):
        low, high = np.minimum(low, value), np.maximum(high, value)
        rose, fell = (heading <= 0) & (value - low >= step), (heading >= 0) & (high - value >= step)
        found[frame] = rose | fell
        heading = np.where(rose, 1, np.where(fell, -1, heading))
        low, high = np.where(fell, value, low), np.where(rose, value, high)
    return found


def saturated_red(light):
    return np.where(light[..., 0] >= 0.8 * light.sum(axis=2), light @ np.float32([1, -1, -1]), 0)


def flashes_by_tile(series, step, fps):
    changes = reversals(np.array(series), step)
    return np.max([changes[start : start + fps].sum(axis=0) for start in range(len(changes))], axis=0) / 2


def most_flashes_a_second(frames, fps):
    luminance = [tile_means(LINEAR[frame] @ LUMINANCE_WEIGHTS) for frame in frames]
    red = [tile_means(saturated_red(LINEAR[frame])) for frame in frames]
    return max(
        flashes_by_tile(luminance, LUMINANCE_STEP, fps).max(), flashes_by_tile(red, RED_STEP, fps).max()
    )
