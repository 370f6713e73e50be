#include "classes.h"

#include <stdio.h>
#include <string.h>

#include "fail.h"
#include "result.h"

/* A double, as which JSON is read, holds every integer of this many digits. */
enum { MOST_DIGITS = 15 };
enum { LABEL_SIZE = sizeof "-2147483648" };

static bool spells_integer(const char *name)
{
    const char *digits = name + (*name == '-');
    const size_t count = strspn(digits, "0123456789");
    return strcmp(name, "0") == 0 ||
           (count > 0 && count <= MOST_DIGITS && !digits[count] && *digits != '0');
}

static bool are_integers(const texts *classes)
{
    for (int64_t c = 0; c < classes->count; c++)
        if (!spells_integer(classes->item[c]))
            return false;
    return true;
}

static const char *name_of(int32_t label, const texts *classes, char number[LABEL_SIZE])
{
    if (label >= 0 && label < classes->count)
        return classes->item[label];
    (void)snprintf(number, LABEL_SIZE, "%" PRId32, label);
    return number;
}

static void print_item(int64_t index, const char *name, bool is_quoted)
{
    printf("%s%s", comma(index), is_quoted ? "" : name);
    if (is_quoted)
        print_json_text(name);
}

/* Names count as they are spelt, so another spelling would otherwise only lower the accuracy. */
static void warn_of_strangers(const texts *classes, const input *in)
{
    int64_t first;
    const int64_t strangers =
        classes->count > 0 ? texts_count_absent(&in->classes, classes, &first) : 0;
    if (strangers > 0)
        give_warning("the model lacks %" PRId64 " of the known classes, such as '%.40s'", strangers,
                     in->classes.item[first]);
}

void print_accuracy(const int32_t *labels, const texts *classes, const input *in, bool json)
{
    if (!in->truth)
        return;
    int64_t right = 0, classified = 0;
    for (int64_t i = 0; i < in->samples; i++) {
        char number[LABEL_SIZE];
        if (in->truth[i] < 0)
            continue;
        classified++;
        right += strcmp(name_of(labels[i], classes, number), in->classes.item[in->truth[i]]) == 0;
    }
    const double accuracy = (double)right / (double)classified;
    if (json)
        printf(", \"accuracy\": %.17g", accuracy);
    (void)fflush(stdout);
    warn_of_strangers(classes, in);
    (void)fprintf(stderr, "accuracy: %.4f\n", accuracy);
}

void print_labels(const int32_t *labels, const texts *classes, const input *in, bool json)
{
    const bool is_quoted = !are_integers(classes);
    printf("%s", json ? "{\"labels\": [" : "");
    for (int64_t i = 0; i < in->samples; i++) {
        char number[LABEL_SIZE];
        const char *name = name_of(labels[i], classes, number);
        if (json)
            print_item(i, name, is_quoted);
        else if (in->shows_ids)
            printf("%s\t%s\n", in->ids.item[i], name);
        else
            puts(name);
    }
    printf("%s", json ? "]" : "");
    if (json && in->shows_ids)
        print_names("ids", &in->ids, true);
}

static void print_list(const char *key, const texts *names, bool json, bool is_quoted)
{
    printf(json ? ", \"%s\": [" : "%s: ", key);
    for (int64_t i = 0; i < names->count; i++)
        print_item(i, names->item[i], is_quoted);
    putchar(json ? ']' : '\n');
}

void print_names(const char *key, const texts *names, bool json)
{
    print_list(key, names, json, json);
}

void print_classes(const texts *classes, bool json)
{
    if (classes->count > 0)
        print_list("classes", classes, json, json && !are_integers(classes));
}
