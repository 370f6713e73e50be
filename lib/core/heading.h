/* What a caller says of a view. Its columns are the caller's; features are what the library reads:
 * one for a column of numbers, and an indicator for each category of a column of categories. */
#ifndef RGS_CORE_HEADING_H
#define RGS_CORE_HEADING_H

#include "core/names.h"

typedef struct rgs_heading {
    int64_t columns;
    rgs_names name, settings; /* each has one text, or none */
    rgs_names column_names;   /* of all columns, or of none */
    rgs_names *categories;    /* NULL, or a list for each column, which is empty for numbers */
} rgs_heading;

static inline rgs_names rgs_categories(const rgs_heading *heading, int64_t column)
{
    return heading->categories ? heading->categories[column] : (rgs_names){0};
}

/* The number of features that a column is read as. They follow those of the column before it. */
static inline int64_t rgs_column_width(const rgs_heading *heading, int64_t column)
{
    const int64_t categories = rgs_categories(heading, column).count;
    return categories > 0 ? categories : 1;
}

/* For messages: a name in quotes, or a number if there is no name. */
typedef struct rgs_title {
    char text[104];
} rgs_title;

rgs_title rgs_title_of(const char *name, int64_t number);

static inline rgs_title rgs_view_title(const rgs_heading *heading, int64_t view)
{
    return rgs_title_of(rgs_name(heading->name, 0), view);
}

static inline rgs_title rgs_column_title(const rgs_heading *heading, int64_t column)
{
    return rgs_title_of(rgs_name(heading->column_names, column), column);
}

#endif
