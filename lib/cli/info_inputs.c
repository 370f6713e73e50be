/* What a model of any kind knows of a view, for `rogsure info`. */
#include <stdio.h>
#include <stdlib.h>

#include "classes.h"
#include "fail.h"
#include "result.h"
#include "saved.h"

/* A JSON member, or an indented line with the first items. Frees the list. */
static void print_known(const char *key, texts *list, bool json)
{
    enum { SHOWN_NAMES = 30 };
    if (list->count > 0 && json)
        print_names(key, list, true);
    for (int64_t i = 0; !json && i < list->count && i <= SHOWN_NAMES; i++) {
        if (i == 0)
            printf("\n  %s: ", key);
        printf("%s%s", comma(i), i < SHOWN_NAMES ? list->item[i] : "...");
    }
    texts_free(list);
}

/* In JSON a list for each column, which is empty for numbers. */
static void print_categories(const rogsure_inputs *inputs, int64_t view, int64_t features,
                             bool json)
{
    printf("%s", json ? ", \"categories\": [" : "");
    for (int64_t j = 0, count; j < features; j++) {
        const char *column, *name;
        check(rogsure_inputs_feature(inputs, view, j, &column, &count));
        texts categories = {0};
        for (int64_t c = 0; c < count; c++) {
            check(rogsure_inputs_category(inputs, view, j, c, &name));
            texts_add_copy(&categories, name);
        }
        char *key = column ? format_text("categories of %s", column)
                           : format_text("categories of feature %" PRId64, j);
        if (json) {
            printf("%s", comma(j));
            print_json_texts(&categories);
        } else {
            print_known(key, &categories, false);
        }
        texts_free(&categories);
        free(key);
    }
    printf("%s", json ? "]" : "");
}

void describe_inputs(const rogsure_inputs *inputs, int64_t view, bool json)
{
    const char *name, *settings;
    int64_t features, all_categories = 0;
    check(rogsure_inputs_view(inputs, view, &name, &settings, &features));
    if (name && json) {
        printf(", \"name\": ");
        print_json_text(name);
    } else if (name) {
        printf("\n  name: %s", name);
    }
    texts list = {0};
    for (int64_t j = 0, categories; j < features; j++) {
        check(rogsure_inputs_feature(inputs, view, j, &name, &categories));
        all_categories += categories;
        if (name)
            texts_add_copy(&list, name);
    }
    print_known("columns", &list, json);
    if (all_categories > 0)
        print_categories(inputs, view, features, json);
    for (const char *line = settings; line && *(line += strspn(line, "\n"));
         line += strcspn(line, "\n"))
        texts_add(&list, format_text("%.*s", (int)strcspn(line, "\n"), line));
    print_known("settings", &list, json);
    putchar(json ? '}' : '\n');
}
