/* The statement that defines an object. Its formula is compiled as it is read. */
#include "events/parser.h"

#include <string.h>

/* Says where the compiler ran out of steps. */
static rogsure_status compiled(const rgs_parser *parser, rogsure_status status)
{
    if (status == ROGSURE_ERROR_TOO_LARGE)
        rgs_lexer_blame(&parser->lexer, parser->lexer.last_end,
                        "the formulas up to here are too intricate: the limit is %d steps to "
                        "compile them. Formulas that pair features need fewer if they come first",
                        ROGSURE_SCENARIO_MAX_STEPS);
    return status;
}

static rogsure_status parse_term(rgs_parser *parser, int32_t *node)
{
    rgs_lexer *lexer = &parser->lexer;
    if (lexer->token != RGS_TOKEN_NAME)
        return RGS_EXPECTED(lexer, "an event, 'not' or '('");
    rgs_symbol *term = rgs_parser_find(parser, RGS_TERMS);
    if (!term && rgs_parser_find(parser, RGS_FEATURES))
        return RGS_MISTAKE(lexer, lexer->start, "'%s' is a feature: name one of its events",
                           lexer->word);
    if (!term)
        return RGS_MISTAKE(lexer, lexer->start, "no event or object above is named '%s'",
                           lexer->word);
    if (term->feature >= 0)
        RGS_TRY(compiled(
            parser, rgs_compile_event(&parser->compiler, term->feature, term->index, &term->node)));
    if (term->node < 0)
        return RGS_MISTAKE(lexer, lexer->start, "'%s' cannot be defined by itself", lexer->word);
    term->feature = -1;
    *node = term->node;
    return rgs_lexer_next(lexer);
}

static rogsure_status parse_chain(rgs_parser *parser, rgs_connective connective, int depth,
                                  int32_t *node);

static rogsure_status parse_factor(rgs_parser *parser, int depth, int32_t *node)
{
    rgs_lexer *lexer = &parser->lexer;
    bool negated = false;
    for (; lexer->token == RGS_TOKEN_NOT; negated = !negated)
        RGS_TRY(rgs_lexer_next(lexer));
    if (lexer->token == '(') {
        const char *opening = lexer->start;
        RGS_TRY(
            rgs_lexer_limit(lexer, depth + 1, ROGSURE_SCENARIO_MAX_NESTING, "nested parentheses"));
        RGS_TRY(rgs_lexer_next(lexer));
        RGS_TRY(parse_chain(parser, RGS_OR, depth + 1, node));
        if (lexer->token == RGS_TOKEN_END || (lexer->starts_line && lexer->token != ')'))
            return RGS_MISTAKE(lexer, opening, "this parenthesis is not closed");
        RGS_TRY(rgs_lexer_take(lexer, ')', "'and', 'or' or ')'"));
    } else {
        RGS_TRY(parse_term(parser, node));
    }
    return negated ? compiled(parser, rgs_compile_not(&parser->compiler, node)) : ROGSURE_OK;
}

/* A chain of OR joins chains of AND, which join factors. */
static rogsure_status parse_chain(rgs_parser *parser, rgs_connective connective, int depth,
                                  int32_t *node)
{
    const bool is_or = connective == RGS_OR;
    *node = is_or ? RGS_NODE_FALSE : RGS_NODE_TRUE;
    for (;;) {
        int32_t operand;
        RGS_TRY(is_or ? parse_chain(parser, RGS_AND, depth, &operand)
                      : parse_factor(parser, depth, &operand));
        RGS_TRY(compiled(parser,
                         rgs_compile_pair(&parser->compiler, connective, *node, operand, node)));
        if (parser->lexer.token != (is_or ? RGS_TOKEN_OR : RGS_TOKEN_AND))
            return ROGSURE_OK;
        RGS_TRY(rgs_lexer_next(&parser->lexer));
    }
}

rogsure_status rgs_parse_object(rgs_parser *parser)
{
    rgs_lexer *lexer = &parser->lexer;
    rogsure_scenario *scenario = parser->scenario;
    const char *start = lexer->start;
    RGS_TRY(rgs_lexer_limit(lexer, scenario->objects + 1, ROGSURE_SCENARIO_MAX_OBJECTS, "objects"));
    rgs_symbol *object;
    RGS_TRY(
        rgs_parser_define(parser, RGS_TERMS, "'sensors', 'feature' or an object's name", &object));
    if (lexer->token != '=')
        return RGS_MISTAKE(lexer, start,
                           "'%s' starts no statement: write 'sensors', 'feature' or 'NAME ='",
                           object->name);
    if (strcmp(object->name, "none") == 0)
        return RGS_MISTAKE(lexer, start, "'none' stands for none of the objects");
    RGS_TRY(rgs_lexer_next(lexer));
    int32_t root;
    RGS_TRY(parse_chain(parser, RGS_OR, 0, &root));
    scenario->object_name[scenario->objects] = object->name;
    scenario->root[scenario->objects++] = object->node = root;
    return compiled(parser, rgs_compile_pair(&parser->compiler, RGS_OR, parser->any_object, root,
                                             &parser->any_object));
}

rogsure_status rgs_parse_none(rgs_parser *parser)
{
    rogsure_scenario *scenario = parser->scenario;
    scenario->object_name[scenario->objects] = "none";
    scenario->root[scenario->objects] = parser->any_object;
    return compiled(parser, rgs_compile_not(&parser->compiler, &scenario->root[scenario->objects]));
}
