/* Saved models. */
#ifndef CLI_INFO_H
#define CLI_INFO_H

#include <rogsure/uos.h>

/* The caller frees it. */
rogsure_uos *load_model(const char *path);

#endif
