/* Stands in for mat_file.c in a build without matio. */
#include "fail.h"
#include "mat.h"

workspace mat_unpack(file source)
{
    fail("%s is a .mat file, but this command was built without matio", source.path);
}
