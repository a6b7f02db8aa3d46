/* line.h: a weighted least-squares line of frame against beat number. A zeroed fit is empty. */
#pragma once

typedef struct {
    double weight, beat, frame, beat_squared, beat_frame; /* weighted sums */
} LineFit;

typedef struct {
    double origin, period; /* beat n lies at frame origin + n * period */
} Line;

static inline void line_add(LineFit *fit, double beat, double frame, double weight)
{
    fit->weight += weight;
    fit->beat += weight * beat;
    fit->frame += weight * frame;
    fit->beat_squared += weight * beat * beat;
    fit->beat_frame += weight * beat * frame;
}

/* The fit needs weight on two different beats. */
static inline Line line_solve(const LineFit *fit)
{
    double period = (fit->weight * fit->beat_frame - fit->beat * fit->frame) /
                    (fit->weight * fit->beat_squared - fit->beat * fit->beat);
    return (Line){(fit->frame - period * fit->beat) / fit->weight, period};
}

static inline double line_frame(Line line, double beat)
{
    return line.origin + beat * line.period;
}
