/* A scenario's names and its sequence of statements. */
#include "events/parser.h"

#include <string.h>

#include "core/plain_locale.h"
#include "core/random.h"

enum { SYMBOL_SLOTS = 4 * ROGSURE_SCENARIO_MAX_EVENTS }; /* over twice all the names allowed */

static rgs_symbol **find_slot(const rgs_parser *parser, rgs_scope scope)
{
    const char *name = parser->lexer.word;
    uint64_t hash = scope;
    for (const char *at = name; *at; at++)
        hash = rgs_mix(hash + (unsigned char)*at);
    for (;; hash++) {
        rgs_symbol **slot = &parser->symbols[hash % SYMBOL_SLOTS];
        if (!*slot || ((*slot)->scope == scope && strcmp((*slot)->name, name) == 0))
            return slot;
    }
}

rgs_symbol *rgs_parser_find(const rgs_parser *parser, rgs_scope scope)
{
    return *find_slot(parser, scope);
}

rogsure_status rgs_parser_define(rgs_parser *parser, rgs_scope scope, const char *what,
                                 rgs_symbol **symbol)
{
    static const char *const owners[] = {"a sensor", "a feature", "an event or an object"};
    rgs_lexer *lexer = &parser->lexer;
    if (lexer->token != RGS_TOKEN_NAME)
        return RGS_EXPECTED(lexer, what);
    rgs_symbol **slot = find_slot(parser, scope);
    if (*slot)
        return RGS_MISTAKE(lexer, lexer->start, "'%s' already names %s", lexer->word,
                           owners[scope]);
    const char *name =
        RGS_CLONE(parser->arena, char, lexer->word, (int64_t)strlen(lexer->word) + 1);
    RGS_TRY(parser->arena->status);
    const rgs_symbol fresh = {.name = name, .scope = scope, .feature = -1, .node = -1};
    *symbol = *slot = RGS_CLONE(parser->compiler.scratch, rgs_symbol, &fresh, 1);
    RGS_TRY(parser->compiler.scratch->status);
    return rgs_lexer_next(lexer);
}

static rogsure_status parse_statement(rgs_parser *parser)
{
    const rgs_lexer *lexer = &parser->lexer;
    const char *sequel = "',' or a new line";
    if (lexer->token == RGS_TOKEN_SENSORS) {
        RGS_TRY(rgs_parse_sensors(parser));
    } else if (lexer->token == RGS_TOKEN_FEATURE) {
        RGS_TRY(rgs_parse_feature(parser));
    } else {
        RGS_TRY(rgs_parse_object(parser));
        sequel = "'and', 'or' or a new line";
    }
    if (!lexer->starts_line && lexer->token != RGS_TOKEN_END)
        return RGS_EXPECTED(lexer, sequel);
    return ROGSURE_OK;
}

static rogsure_status allocate(rogsure_scenario *scenario, const char *text, int64_t size,
                               rgs_arena *arena)
{
    *scenario = (rogsure_scenario){
        .text = RGS_ALLOC(arena, char, size + 1),
        .size = size,
        .sensor_name = RGS_ALLOC(arena, const char *, ROGSURE_SCENARIO_MAX_SENSORS),
        .piece_name = RGS_ALLOC_RAW(arena, const char *, RGS_MAX_PIECES),
        .object_name = RGS_ALLOC_RAW(arena, const char *, ROGSURE_SCENARIO_MAX_OBJECTS + 1),
        .feature = RGS_ALLOC(arena, rgs_feature, ROGSURE_SCENARIO_MAX_FEATURES),
        .root = RGS_ALLOC(arena, int32_t, ROGSURE_SCENARIO_MAX_OBJECTS + 1)};
    RGS_TRY(arena->status);
    memcpy(scenario->text, text, (size_t)size);
    return ROGSURE_OK;
}

rogsure_status rgs_scenario_parse(const char *text, int64_t size, rgs_arena *arena,
                                  rogsure_scenario *scenario)
{
    if (size != 0)
        RGS_TRY(rgs_check_count("bytes of a scenario", size, ROGSURE_SCENARIO_MAX_BYTES));
    RGS_TRY(allocate(scenario, text, size, arena));
    RGS_PLAIN_LOCALE();
    RGS_SCRATCH(scratch);
    rgs_parser parser = {.compiler = {.scratch = &scratch, .feature = scenario->feature},
                         .arena = arena,
                         .scenario = scenario,
                         .symbols = RGS_ALLOC(&scratch, rgs_symbol *, SYMBOL_SLOTS),
                         .any_object = RGS_NODE_FALSE};
    RGS_TRY(rgs_compiler_open(&parser.compiler));
    RGS_TRY(rgs_lexer_open(&parser.lexer, scenario->text, size));
    while (parser.lexer.token != RGS_TOKEN_END)
        RGS_TRY(parse_statement(&parser));
    if (scenario->objects == 0)
        return RGS_EXPECTED(&parser.lexer, scenario->features
                                               ? "an object, as in 'danger = close and fast'"
                                               : "a feature, as in 'feature speed: fast > 15'");
    RGS_TRY(rgs_parse_none(&parser));
    return rgs_compiler_finish(&parser.compiler, scenario->root, scenario->objects + 1, arena,
                               &scenario->diagram);
}
