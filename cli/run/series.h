// One results folder in the making: a run has one, or one for each --variant.
#pragma once

#include "cli/run/survey.h"
#include "common/base/results.h"

typedef struct {
    const char *label, *folder;
    texts_t environment;
    rows_t rows;
    facts_t facts;
    size_t failures;
} series_t;

// Reads 'NAME:VARIABLE=VALUE ...'; the folder is NAME inside `parent`.
status_t series_parse_variant(series_t *series, const char *text, const char *parent);
// Claims the folder.
status_t series_open(series_t *series, int argc, char **argv);
status_t series_save(const series_t *series);
void series_release(series_t *series);

// Tells the user, and keeps it with the results, once however often it happens.
void series_note(series_t *series, const char *key, const char *text);

// Launches one benchmark, takes in whatever it measured, however it ends, and saves.
status_t series_launch(series_t *series, const launcher_t *launcher, stand_t stand,
                       const texts_t *arguments, const char *name, size_t launch,
                       size_t *sweeps_begun);
