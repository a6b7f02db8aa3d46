/* maths.h: the arithmetic that every module needs. The macros evaluate their arguments twice. */
#pragma once

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
