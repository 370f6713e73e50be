/* The statements that declare sensors, features and events. */
#include "events/parser.h"

#include <math.h>
#include <string.h>

static rogsure_status define_sensor(rgs_parser *parser)
{
    rogsure_scenario *scenario = parser->scenario;
    RGS_TRY(rgs_lexer_limit(&parser->lexer, scenario->sensors + 1, ROGSURE_SCENARIO_MAX_SENSORS,
                            "sensors"));
    rgs_symbol *sensor;
    RGS_TRY(rgs_parser_define(parser, RGS_SENSORS, "a sensor's name", &sensor));
    sensor->index = (int32_t)scenario->sensors;
    scenario->sensor_name[scenario->sensors++] = sensor->name;
    return ROGSURE_OK;
}

rogsure_status rgs_parse_sensors(rgs_parser *parser)
{
    rgs_lexer *lexer = &parser->lexer;
    if (parser->scenario->sensors > 0)
        return RGS_MISTAKE(lexer, lexer->start, "list the sensors once, before any is used");
    parser->sensors_listed = true;
    RGS_TRY(rgs_lexer_next(lexer));
    if (lexer->token == ':')
        RGS_TRY(rgs_lexer_next(lexer));
    RGS_TRY(define_sensor(parser));
    while (lexer->token == ',') {
        RGS_TRY(rgs_lexer_next(lexer));
        RGS_TRY(define_sensor(parser));
    }
    return ROGSURE_OK;
}

/* Reads "from NAME", if it is there. */
static rogsure_status parse_source(rgs_parser *parser, int64_t *sensor)
{
    rgs_lexer *lexer = &parser->lexer;
    *sensor = -1;
    if (lexer->token != RGS_TOKEN_FROM)
        return ROGSURE_OK;
    RGS_TRY(rgs_lexer_next(lexer));
    if (lexer->token != RGS_TOKEN_NAME)
        return RGS_EXPECTED(lexer, "a sensor's name");
    const rgs_symbol *known = rgs_parser_find(parser, RGS_SENSORS);
    if (!known && parser->sensors_listed)
        return RGS_MISTAKE(lexer, lexer->start, "'%s' is not among the sensors", lexer->word);
    *sensor = known ? known->index : parser->scenario->sensors;
    return known ? rgs_lexer_next(lexer) : define_sensor(parser);
}

static rogsure_status parse_brackets(rgs_lexer *lexer, rgs_interval *interval)
{
    interval->has_low = lexer->token == '[';
    RGS_TRY(interval->has_low ? rgs_lexer_next(lexer) : rgs_lexer_take(lexer, '(', "'[' or '('"));
    RGS_TRY(rgs_lexer_take_number(lexer, &interval->low));
    RGS_TRY(rgs_lexer_take(lexer, ',', "','"));
    RGS_TRY(rgs_lexer_take_number(lexer, &interval->high));
    interval->has_high = lexer->token == ']';
    return interval->has_high ? rgs_lexer_next(lexer) : rgs_lexer_take(lexer, ')', "']' or ')'");
}

static bool starts_interval(rgs_token token)
{
    return token == '<' || token == RGS_TOKEN_AT_MOST || token == '>' ||
           token == RGS_TOKEN_AT_LEAST || token == RGS_TOKEN_IN;
}

static rogsure_status parse_interval(rgs_lexer *lexer, rgs_interval *interval)
{
    const char *start = lexer->start;
    const rgs_token relation = lexer->token;
    *interval = (rgs_interval){-INFINITY, INFINITY, relation == RGS_TOKEN_AT_LEAST,
                               relation == RGS_TOKEN_AT_MOST};
    RGS_TRY(rgs_lexer_next(lexer));
    if (relation == RGS_TOKEN_IN)
        RGS_TRY(parse_brackets(lexer, interval));
    else if (relation == '<' || relation == RGS_TOKEN_AT_MOST)
        RGS_TRY(rgs_lexer_take_number(lexer, &interval->high));
    else
        RGS_TRY(rgs_lexer_take_number(lexer, &interval->low));
    const bool is_point = interval->has_low && interval->has_high && isfinite(interval->low);
    if (interval->low > interval->high || (interval->low == interval->high && !is_point))
        return RGS_MISTAKE(lexer, start, "this interval is empty");
    return ROGSURE_OK;
}

/* Reads the feature's event number `index`. An interval goes to the end of feature->interval. */
static rogsure_status parse_event(rgs_parser *parser, rgs_feature *feature, int64_t index,
                                  const char **name)
{
    rgs_lexer *lexer = &parser->lexer;
    const char *start = lexer->start;
    if (lexer->token == RGS_TOKEN_NUMBER)
        return RGS_EXPECTED(lexer, "an event's name (decimals take a point, and a name that "
                                   "starts with a digit takes quotes)");
    RGS_TRY(rgs_lexer_limit(lexer, ++parser->events, ROGSURE_SCENARIO_MAX_EVENTS, "events"));
    RGS_TRY(rgs_lexer_limit(lexer, feature->intervals + 1, ROGSURE_SCENARIO_MAX_INTERVALS,
                            "intervals of one feature"));
    rgs_symbol *event;
    RGS_TRY(rgs_parser_define(parser, RGS_TERMS, "an event's name", &event));
    event->index = (int32_t)index;
    event->feature = (int32_t)parser->scenario->features;
    *name = event->name;
    const bool is_interval = starts_interval(lexer->token);
    if (index > 0 && is_interval != (feature->intervals > 0))
        return RGS_MISTAKE(lexer, start, "the events of '%s' must be all intervals or all classes",
                           feature->name);
    if (!is_interval)
        return ROGSURE_OK;
    if (strcmp(event->name, "other") == 0)
        return RGS_MISTAKE(lexer, start, "'other' stands for the values in no interval");
    return parse_interval(lexer, &feature->interval[feature->intervals++]);
}

static rogsure_status parse_events(rgs_parser *parser, rgs_feature *feature)
{
    rgs_lexer *lexer = &parser->lexer;
    const char **names = parser->scenario->piece_name + feature->first_piece;
    feature->interval = RGS_ALLOC_RAW(parser->arena, rgs_interval, ROGSURE_SCENARIO_MAX_INTERVALS);
    RGS_TRY(parser->arena->status);
    int64_t events = 0;
    do {
        RGS_TRY(rgs_lexer_next(lexer)); /* the colon or a comma */
        RGS_TRY(parse_event(parser, feature, events, &names[events]));
        events++;
    } while (lexer->token == ',');
    if (!feature->intervals) {
        /* It would always hold, where the writer surely meant "it or not". */
        if (events == 1)
            return RGS_MISTAKE(
                lexer, lexer->last_end,
                "expected an interval such as '> 15', or a comma and a second class");
        feature->pieces = events;
        return ROGSURE_OK;
    }
    const char *interval_names[ROGSURE_SCENARIO_MAX_INTERVALS];
    memcpy((void *)interval_names, (const void *)names, (size_t)events * sizeof *names);
    return rgs_split_intervals(feature, interval_names, parser->arena, names);
}

rogsure_status rgs_parse_feature(rgs_parser *parser)
{
    rgs_lexer *lexer = &parser->lexer;
    rogsure_scenario *scenario = parser->scenario;
    RGS_TRY(
        rgs_lexer_limit(lexer, scenario->features + 1, ROGSURE_SCENARIO_MAX_FEATURES, "features"));
    RGS_TRY(rgs_lexer_next(lexer));
    rgs_symbol *symbol;
    RGS_TRY(rgs_parser_define(parser, RGS_FEATURES, "a feature's name", &symbol));
    rgs_feature *feature = &scenario->feature[scenario->features];
    *feature = (rgs_feature){.name = symbol->name, .first_piece = scenario->pieces};
    RGS_TRY(parse_source(parser, &feature->sensor));
    if (lexer->token != ':')
        return RGS_EXPECTED(lexer, feature->sensor < 0 ? "'from' or ':'" : "':'");
    RGS_TRY(parse_events(parser, feature));
    scenario->features++;
    scenario->pieces += feature->pieces;
    return ROGSURE_OK;
}
