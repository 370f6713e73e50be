/* Writing files so that nothing of the user's is lost, and no part of a file is left behind. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdio.h>

#include <rogsure/saved.h>

#include "texts.h"

typedef enum output_kind {
    OUTPUT_UOS = ROGSURE_SAVED_UOS,
    OUTPUT_M2CC = ROGSURE_SAVED_M2CC,
    OUTPUT_EVENTS = ROGSURE_SAVED_EVENTS,
    OUTPUT_PAGE,
    OUTPUT_FEATURES, /* of recordings */
    OUTPUT_ARRAY     /* made from other views */
} output_kind;

/* How a report page starts, by which an older one is known. */
#define PAGE_OPENING                                                \
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>" \
    "<meta name='viewport' content='width=device-width'><title>rogsure: "

/* Fails unless `path` is free, or an empty file, or an older output of the same kind that is not
 * among the inputs. Call it once for each output, before the long work. NULL, for an output that
 * was not asked for, passes. */
void output_check(const char *path, output_kind kind, const texts *inputs);

/* The same for FOLDER/view0.npy and so on. It creates the folder. */
void output_check_views(const char *folder, int64_t views, const texts *inputs);
char *output_view_path(const char *folder, int64_t view); /* the caller frees it */

/* These go around a call of the library that saves a file, and the second checks its status.
 * In between, a signal to end the command waits, so that no temporary file stays. */
void output_begin(void);
void output_end(rogsure_status status);

/* The same for a stream to a temporary name. Closing checks all its writes, and renames. */
FILE *output_open(const char *path);
void output_close(FILE *stream, const char *path);

#endif
