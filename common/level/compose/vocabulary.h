/* vocabulary.h: the named patterns that phrases are made of. A new pattern is one row in vocabulary.c. */
#pragma once

#include "common/level/level.h"

enum { VOCABULARY_LIMIT = 32 };

typedef struct {
    const char *name;
    /* One character a note, repeated. In the tunnel: . straight, l r one face, L R two, ( ) three, X across.
     * On the road: l left lane, . middle, r right, b the lane of the note's band. */
    const char *steps;
    Difficulty easiest, hardest;
    unsigned roles;  /* bit (1 << SectionRole) for each that it suits */
    unsigned layers; /* bit (1 << Band) for each that it pictures best */
    bool answers;    /* every second cycle is the mirror image: call and response */
    bool legato;     /* it suits long tones */
    /* Road only: the first note of one bar in every_bars is one of these, by turns. */
    int every_bars;
    ObjectKind pieces[2];
} Pattern;

typedef struct {
    const Pattern *patterns;
    size_t count;
} Vocabulary;

Vocabulary vocabulary_of(LevelMode mode);
/* The move or lane that a character of `steps` stands for. */
int vocabulary_step(char symbol, Band band);
