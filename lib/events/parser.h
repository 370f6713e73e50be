/* The state of reading a scenario: see docs/events.md for the language. */
#ifndef RGS_EVENTS_PARSER_H
#define RGS_EVENTS_PARSER_H

#include "events/diagram.h"
#include "events/tokens.h"

/* Each has its own names. A term is an event or an object. */
typedef enum rgs_scope { RGS_SENSORS, RGS_FEATURES, RGS_TERMS } rgs_scope;

typedef struct rgs_symbol {
    const char *name;
    rgs_scope scope;
    int32_t index;   /* of a sensor, or of an event within its feature */
    int32_t feature; /* of an event, until its first use has compiled it; otherwise -1 */
    int32_t node;    /* of a term; -1 inside an object's own formula */
} rgs_symbol;

typedef struct rgs_parser {
    rgs_lexer lexer;
    rgs_compiler compiler;
    rgs_arena *arena; /* the scenario's */
    rogsure_scenario *scenario;
    rgs_symbol **symbols; /* a hash table */
    int64_t events;
    bool sensors_listed;
    int32_t any_object; /* the node of the objects so far, joined by OR */
} rgs_parser;

/* The symbol for the current token, or NULL. */
rgs_symbol *rgs_parser_find(const rgs_parser *parser, rgs_scope scope);

/* Enters the current token, which must be a new name, and passes it. `what` describes it. */
rogsure_status rgs_parser_define(rgs_parser *parser, rgs_scope scope, const char *what,
                                 rgs_symbol **symbol);

/* Each reads one statement, from its first token. */
rogsure_status rgs_parse_sensors(rgs_parser *parser);
rogsure_status rgs_parse_feature(rgs_parser *parser);
rogsure_status rgs_parse_object(rgs_parser *parser);

/* Adds "none" after the last object. */
rogsure_status rgs_parse_none(rgs_parser *parser);

#endif
