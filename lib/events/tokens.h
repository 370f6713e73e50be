/* The words of the scenario language, and messages that point at them. Needs the plain locale. */
#ifndef RGS_EVENTS_TOKENS_H
#define RGS_EVENTS_TOKENS_H

#include <stdbool.h>

#include <rogsure/events.h>

#include "core/error.h"

/* A token is one of these, or else one ASCII character such as '(' that stands for itself. */
typedef int rgs_token;

enum {
    RGS_TOKEN_END = '\0',
    RGS_TOKEN_NAME = 0x80,
    RGS_TOKEN_NUMBER, /* starts like one */
    RGS_TOKEN_SENSORS,
    RGS_TOKEN_FEATURE,
    RGS_TOKEN_FROM,
    RGS_TOKEN_IN,
    RGS_TOKEN_AND,
    RGS_TOKEN_OR,
    RGS_TOKEN_NOT,
    RGS_TOKEN_AT_MOST,
    RGS_TOKEN_AT_LEAST
};

typedef struct rgs_lexer {
    const char *text;
    const char *start, *end; /* of the current token */
    const char *last_end;    /* of the token before it */
    rgs_token token;
    bool starts_line;
    char word[ROGSURE_SCENARIO_MAX_NAME + 1]; /* the token, without quotes */
} rgs_lexer;

/* Refuses anything but UTF-8, and reads the first token. A NUL follows the `size` bytes. */
rogsure_status rgs_lexer_open(rgs_lexer *lexer, const char *text, int64_t size);
rogsure_status rgs_lexer_next(rgs_lexer *lexer);

/* Passes a token that must be `token`; `what` describes it. */
rogsure_status rgs_lexer_take(rgs_lexer *lexer, rgs_token token, const char *what);
rogsure_status rgs_lexer_take_number(rgs_lexer *lexer, double *value);

/* These set the message: the line and column of `place` and then the rest, or that `what` was
 * expected where the current token is. */
void rgs_lexer_blame(const rgs_lexer *lexer, const char *place, const char *format, ...)
    RGS_PRINTF(3);
void rgs_lexer_expect(const rgs_lexer *lexer, const char *what);

#define RGS_MISTAKE(...) (rgs_lexer_blame(__VA_ARGS__), ROGSURE_ERROR_DATA)
#define RGS_EXPECTED(lexer, what) (rgs_lexer_expect(lexer, what), ROGSURE_ERROR_DATA)

/* Refuses, at the current token, a `count` of `what` above `limit`. */
rogsure_status rgs_lexer_limit(const rgs_lexer *lexer, int64_t count, int limit, const char *what);

#endif
