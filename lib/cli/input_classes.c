/* The known classes of the samples. An empty name stands for a sample without one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "input_steps.h"

/* Names count as they are spelt, so the list shows a slip of the pen as a class of its own. */
static void describe_classes(const input *in, int64_t classified)
{
    enum { SHOWN_CLASSES = 20 };
    (void)fprintf(stderr, "%" PRId64 " known classes", in->classes.count);
    if (classified < in->samples)
        (void)fprintf(stderr, ", for %" PRId64 " of the samples", classified);
    for (int32_t c = 0; c < in->classes.count && c < SHOWN_CLASSES; c++) {
        int64_t members = 0;
        for (int64_t i = 0; i < in->samples; i++)
            members += in->truth[i] == c;
        (void)fprintf(stderr, "%c %s (%" PRId64 ")", c ? ',' : ':', in->classes.item[c], members);
    }
    (void)fputs(in->classes.count > SHOWN_CLASSES ? ", ...\n" : "\n", stderr);
}

static void set_truth(input *in, char *const *classes)
{
    texts named = {resize(NULL, (size_t)in->samples, sizeof *classes), 0};
    for (int64_t i = 0; i < in->samples; i++)
        if (*classes[i])
            named.item[named.count++] = classes[i];
    in->classes = texts_distinct(&named);
    free(named.item);
    if (named.count == 0)
        return;
    in->truth = resize(NULL, (size_t)in->samples, sizeof *in->truth);
    for (int64_t i = 0; i < in->samples; i++)
        in->truth[i] = (int32_t)texts_find(&in->classes, classes[i]);
    describe_classes(in, named.count);
}

/* Views that disagree on the classes are probably not in the same order. */
static char *class_in_views(const input *in, int64_t i)
{
    static char none[] = "";
    const matrix *first = NULL;
    for (const matrix *m = in->view; m < in->view + in->views; m++) {
        if (m->known.classes.count == 0 || !*m->known.classes.item[i])
            continue;
        first = first ? first : m;
        if (strcmp(m->known.classes.item[i], first->known.classes.item[i]) != 0)
            fail("sample %" PRId64 " has the class '%.40s' in %s but '%.40s' in %s; check the "
                 "order of the rows and --label-column, or give the classes by --truth",
                 i + 1, first->known.classes.item[i], first->name, m->known.classes.item[i],
                 m->name);
    }
    return first ? first->known.classes.item[i] : none;
}

void classes_from_views(input *in)
{
    char **classes = resize(NULL, (size_t)in->samples, sizeof *classes);
    for (int64_t i = 0; i < in->samples; i++)
        classes[i] = class_in_views(in, i);
    set_truth(in, classes);
    free(classes);
}

void classes_from_file(input *in, annotation known, const char *name)
{
    join_classes(in, &known, name);
    set_truth(in, known.classes.item);
    texts_free(&known.classes);
    texts_free(&known.ids);
}
