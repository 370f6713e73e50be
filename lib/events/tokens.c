#include "events/tokens.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/numbers.h"

#define BYTE_ORDER_MARK "\uFEFF"

typedef struct spelling {
    const char *text;
    rgs_token token;
} spelling;

static const spelling keywords[] = {{"sensors", RGS_TOKEN_SENSORS}, {"feature", RGS_TOKEN_FEATURE},
                                    {"from", RGS_TOKEN_FROM},       {"in", RGS_TOKEN_IN},
                                    {"and", RGS_TOKEN_AND},         {"or", RGS_TOKEN_OR},
                                    {"not", RGS_TOKEN_NOT}};

static const spelling signs[] = {{"<=", RGS_TOKEN_AT_MOST},
                                 {"\u2264", RGS_TOKEN_AT_MOST},
                                 {">=", RGS_TOKEN_AT_LEAST},
                                 {"\u2265", RGS_TOKEN_AT_LEAST}};

/* With those that pasted text brings, which would otherwise hide inside names. */
static const char *const spaces[] = {" ",      "\t",     "\r",     "\n",     "\u00A0",
                                     "\u2009", "\u200B", "\u202F", "\u3000", BYTE_ORDER_MARK};

/* The length of `prefix` if `text` starts with it, otherwise 0. */
static size_t match(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

static size_t space_length(const char *text)
{
    size_t length = 0;
    for (int64_t i = 0; i < RGS_LENGTH(spaces) && !length; i++)
        length = match(text, spaces[i]);
    return length;
}

static const spelling *sign_at(const char *text)
{
    for (int64_t i = 0; i < RGS_LENGTH(signs); i++)
        if (match(text, signs[i].text))
            return &signs[i];
    return NULL;
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

static bool is_letter(const char *text)
{
    if ((unsigned char)*text >= 0x80)
        return !space_length(text) && !sign_at(text);
    return *text == '_' || isalpha((unsigned char)*text);
}

static bool is_numeral(char c)
{
    return (c >= '0' && c <= '9') || c == '.' || c == '-';
}

/* The bytes of one well-formed UTF-8 character that is no control code; otherwise 0. */
static int character_length(const char *text)
{
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const unsigned char lead = (unsigned char)*text;
    if (lead < 0xc0 || lead >= 0xf8)
        return (lead >= ' ' && lead < 0x7f) || space_length(text);
    const int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = lead & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if (!continues_character(text[i]))
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void rgs_lexer_blame(const rgs_lexer *lexer, const char *place, const char *format, ...)
{
    int line = 1, column = 1;
    for (const char *at = lexer->text + match(lexer->text, BYTE_ORDER_MARK); at < place; at++) {
        const bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + !continues_character(*at);
    }
    char problem[RGS_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    rgs_set_error("line %d, column %d: %s", line, column, problem);
}

void rgs_lexer_expect(const rgs_lexer *lexer, const char *what)
{
    if (lexer->token == RGS_TOKEN_END)
        rgs_lexer_blame(lexer, lexer->last_end, "expected %s, but the text ends", what);
    else if (lexer->starts_line && lexer->last_end != lexer->text)
        rgs_lexer_blame(lexer, lexer->start, "expected %s, but this line starts with '%s'", what,
                        lexer->word);
    else
        rgs_lexer_blame(lexer, lexer->start, "expected %s, but found '%s'", what, lexer->word);
}

rogsure_status rgs_lexer_limit(const rgs_lexer *lexer, int64_t count, int limit, const char *what)
{
    if (count <= limit)
        return ROGSURE_OK;
    rgs_lexer_blame(lexer, lexer->start, "the limit is %d %s", limit, what);
    return ROGSURE_ERROR_TOO_LARGE;
}

/* Moves `start` past the last token, spaces and comments. */
static void skip_spaces(rgs_lexer *lexer)
{
    const char *at = lexer->last_end = lexer->end;
    lexer->starts_line = at == lexer->text;
    for (size_t length; (length = *at == '#' ? strcspn(at, "\r\n") : space_length(at));
         at += length)
        lexer->starts_line |= *at == '\r' || *at == '\n';
    lexer->start = at;
}

static rgs_token keyword_or_name(const char *word, size_t length)
{
    for (int64_t i = 0; i < RGS_LENGTH(keywords); i++)
        if (strlen(keywords[i].text) == length && strncasecmp(word, keywords[i].text, length) == 0)
            return keywords[i].token;
    return RGS_TOKEN_NAME;
}

/* Finds the end of a token that has no quotes. */
static rgs_token scan(const char *start, const char **end)
{
    const spelling *sign = sign_at(start);
    const bool number = is_numeral(*start) || *start == '+';
    if (sign) {
        *end = start + strlen(sign->text);
        return sign->token;
    }
    *end = start + (*start != '\0');
    if (!number && !is_letter(start))
        return (unsigned char)*start;
    while (is_letter(*end) || is_numeral(**end) || (number && **end == '+'))
        ++*end;
    return number ? RGS_TOKEN_NUMBER : keyword_or_name(start, (size_t)(*end - start));
}

rogsure_status rgs_lexer_next(rgs_lexer *lexer)
{
    skip_spaces(lexer);
    const char *word = lexer->start;
    int64_t length;
    if (*word == '"') {
        length = (int64_t)strcspn(++word, "\"\r\n");
        if (word[length] != '"')
            return RGS_MISTAKE(lexer, lexer->start, "this quote is not closed on its line");
        if (length == 0)
            return RGS_MISTAKE(lexer, lexer->start, "a name cannot be empty");
        lexer->token = RGS_TOKEN_NAME;
        lexer->end = word + length + 1;
    } else {
        lexer->token = scan(word, &lexer->end);
        length = lexer->end - word;
    }
    RGS_TRY(rgs_lexer_limit(lexer, length, ROGSURE_SCENARIO_MAX_NAME, "bytes in a name or number"));
    memcpy(lexer->word, word, (size_t)length);
    lexer->word[length] = '\0';
    return ROGSURE_OK;
}

rogsure_status rgs_lexer_open(rgs_lexer *lexer, const char *text, int64_t size)
{
    *lexer = (rgs_lexer){.text = text, .end = text};
    for (const char *at = text; at < text + size;) {
        const int length = character_length(at);
        if (!length)
            return RGS_MISTAKE(lexer, at, "byte 0x%02X is not text: save the scenario as UTF-8",
                               (unsigned char)*at);
        at += length;
    }
    return rgs_lexer_next(lexer);
}

rogsure_status rgs_lexer_take(rgs_lexer *lexer, rgs_token token, const char *what)
{
    return lexer->token == token ? rgs_lexer_next(lexer) : RGS_EXPECTED(lexer, what);
}

rogsure_status rgs_lexer_take_number(rgs_lexer *lexer, double *value)
{
    char *end;
    *value = strtod(lexer->word, &end);
    if (end == lexer->word || *end || isnan(*value))
        return RGS_EXPECTED(lexer, "a number");
    return rgs_lexer_next(lexer);
}
