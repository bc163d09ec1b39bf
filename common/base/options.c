#include "common/base/options.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// getopt_long's codes for long options, clear of every letter.
enum { CODE_REQUEST = 256, CODE_OPTION = 512 };

int choice_find(const char *const *choices, const char *text) {
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(choices[i], text) == 0)
            return i;
    return -1;
}

char *choice_list(const char *const *choices, unsigned bits) {
    char *list = text_format("%s", "");
    for (unsigned i = 0; choices[i]; i++)
        if (bits >> i & 1)
            text_append(&list, "%s%s", *list ? ", " : "", choices[i]);
    return list;
}

static status_t parse_choice(const option_t *option, const char *text, int *index) {
    *index = choice_find(option->choices, text);
    if (*index >= 0)
        return STATUS_OK;
    SCOPED char *list = choice_list(option->choices, ~0U);
    return FAIL(STATUS_USAGE, "'%s' is unknown; choose from %s", text, list);
}

static status_t parse_choices(const option_t *option, const char *text, unsigned *bits) {
    SCOPED char *copy = text_format("%s", text);
    *bits = 0;
    for (char *rest = copy; rest;) {
        int index;
        rest += strspn(rest, " ");
        TRY(parse_choice(option, strsep(&rest, ","), &index));
        *bits |= 1U << index;
    }
    return STATUS_OK;
}

static status_t parse_number(const option_t *option, const char *text, double *number) {
    char *end;
    bool whole = option->kind == OPTION_COUNT;
    *number = strtod(text, &end);
    if (end == text || *end || !(*number >= option->min && *number <= option->max) ||
        (whole && *number != floor(*number)))
        return FAIL(STATUS_USAGE, "'%s' is not a %snumber from %.15g to %.15g", text,
                    whole ? "whole " : "", option->min, option->max);
    return STATUS_OK;
}

static status_t parse_size(const option_t *option, const char *text, size_t *bytes) {
    TRY(size_parse(text, bytes));
    if (option->max > 0 && ((double)*bytes < option->min || (double)*bytes > option->max))
        return FAIL(STATUS_USAGE, "'%s' is not a size from %s to %s", text,
                    size_format((size_t)option->min).text, size_format((size_t)option->max).text);
    return STATUS_OK;
}

static status_t parse_value(const option_t *option, const char *text, void *field) {
    double number;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_TEXT:
        *(const char **)field = text;
        break;
    case OPTION_TEXTS:
        LIST_ADD((texts_t *)field, text);
        break;
    case OPTION_COUNT:
        TRY(parse_number(option, text, &number));
        *(size_t *)field = (size_t)number;
        break;
    case OPTION_NUMBER:
        return parse_number(option, text, field);
    case OPTION_SIZE:
        return parse_size(option, text, field);
    case OPTION_SIZE_RANGE:
        return size_parse_range(text, field);
    case OPTION_SIZE_LIST:
        return size_parse_list(text, field);
    case OPTION_CHOICE:
        return parse_choice(option, text, field);
    case OPTION_CHOICES:
        return parse_choices(option, text, field);
    case OPTION_BREAK:
        break;
    }
    return STATUS_OK;
}

static struct option *describe_for_getopt(const command_t *command, char **letters) {
    struct option *longs = allocate(command->option_count + 4, sizeof *longs), *next = longs;
    *next++ = (struct option){"help", no_argument, NULL, CODE_REQUEST + REQUEST_HELP};
    *next++ = (struct option){"version", no_argument, NULL, CODE_REQUEST + REQUEST_VERSION};
    *next++ = (struct option){"man", no_argument, NULL, CODE_REQUEST + REQUEST_MAN};
    // '+' keeps getopt from passing over a stray word on its way to a break.
    *letters = text_format("%s:h", command->operands ? "" : "+");
    for (size_t i = 0; i < command->option_count; i++) {
        const option_t *option = &command->options[i];
        if (!option_applies(option, command))
            continue;
        bool is_bare = option->kind == OPTION_FLAG || option->kind == OPTION_BREAK;
        int takes = is_bare ? no_argument : required_argument;
        *next++ = (struct option){option->name, takes, NULL, CODE_OPTION + (int)i};
        if (option->letter)
            text_append(letters, "%c%s", option->letter, takes == no_argument ? "" : ":");
    }
    return longs;
}

static const option_t *find_option(const command_t *command, int code) {
    if (code >= CODE_OPTION)
        return &command->options[code - CODE_OPTION];
    for (size_t i = 0; i < command->option_count; i++)
        if (command->options[i].letter == code && option_applies(&command->options[i], command))
            return &command->options[i];
    return NULL;
}

static status_t refuse_word(const command_t *command, int code, const char *word) {
    char letter[] = {'-', (char)optopt, '\0'};
    const char *problem = code == ':'              ? "needs a value"
                          : optopt >= CODE_REQUEST ? "takes no value"
                                                   : "is not an option here";
    return FAIL(STATUS_USAGE, "'%s' %s; see '%s --help'",
                optopt > 0 && optopt < CODE_REQUEST ? letter : word, problem, command->name);
}

status_t options_parse(const command_t *command, int argc, char **argv, void *settings,
                       invocation_t *invocation) {
    SCOPED char *letters = NULL;
    SCOPED struct option *longs = describe_for_getopt(command, &letters);
    *invocation = (invocation_t){.request = REQUEST_WORK};
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        if (code == 'h' || (code >= CODE_REQUEST && code < CODE_OPTION)) {
            invocation->request = code == 'h' ? REQUEST_HELP : (request_t)(code - CODE_REQUEST);
            return STATUS_OK;
        }
        const option_t *option = find_option(command, code);
        if (!option)
            return refuse_word(command, code, argv[optind - 1]);
        if (option->kind == OPTION_BREAK) {
            invocation->break_at = optind - 1;
            return STATUS_OK;
        }
        if (parse_value(option, optarg, (char *)settings + option->offset) == STATUS_OK)
            continue;
        if (code < CODE_OPTION)
            return FAIL(STATUS_USAGE, "-%c: %s", code, failure_reason());
        return FAIL(STATUS_USAGE, "--%s: %s", option->name, failure_reason());
    }
    invocation->operands = argv + optind;
    invocation->operand_count = (size_t)(argc - optind);
    if (invocation->operand_count && !command->operands)
        return FAIL(STATUS_USAGE, "unexpected argument '%s'; see '%s --help'", argv[optind],
                    command->name);
    return STATUS_OK;
}
