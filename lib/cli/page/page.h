/* The page that --report writes: one HTML file that needs no scripts and no other files. */
#ifndef CLI_PAGE_H
#define CLI_PAGE_H

#include <rogsure/model.h>

#include "../result.h"

void page_write(const char *path, const input *in, const rogsure_model *model, const result *found);

#endif
