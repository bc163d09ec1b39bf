// One declarative table for each command yields its parser, its --help and its man page.
#pragma once

#include "common/base/sizes.h"

// Each kind names the type of the field that it fills.
typedef enum {
    OPTION_FLAG,       // bool
    OPTION_TEXT,       // const char *
    OPTION_TEXTS,      // texts_t; may be repeated
    OPTION_COUNT,      // size_t, from .min to .max
    OPTION_NUMBER,     // double, from .min to .max
    OPTION_SIZE,       // size_t, in bytes; from .min to .max where .max is set
    OPTION_SIZE_RANGE, // size_range_t
    OPTION_SIZE_LIST,  // sizes_t
    OPTION_CHOICE,     // an enum or int: the index in .choices
    OPTION_CHOICES,    // unsigned: a bit for each index in .choices
    OPTION_BREAK       // none: parsing ends here, and can be taken up again
} option_kind_t;

typedef LIST(const char *) texts_t;

typedef struct {
    const char *name;
    char letter;
    option_kind_t kind;
    size_t offset;     // of its field in the command's settings
    const char *value; // the value's name in the help
    const char *help;
    const char *const *choices; // ends with NULL
    double min, max;
    unsigned scopes; // where commands share a table, those that take this row; 0 for all
} option_t;

typedef struct {
    const char *name;     // "stagemark report"
    const char *operands; // "DIR"; NULL where it takes none
    const char *summary;  // one line
    const char *details;  // optional paragraphs
    const option_t *options;
    size_t option_count;
    unsigned scope;
} command_t;

// What a command line asks for besides settings.
typedef enum { REQUEST_WORK, REQUEST_HELP, REQUEST_VERSION, REQUEST_MAN } request_t;

typedef struct {
    request_t request;
    char **operands; // points into argv
    size_t operand_count;
    int break_at; // the index in argv of an OPTION_BREAK; 0 if there was none
} invocation_t;

// Fills `settings`, which holds the defaults. Prints nothing.
status_t options_parse(const command_t *command, int argc, char **argv, void *settings,
                       invocation_t *invocation);
// Prints the help, version or man page, if that is the request, and says whether it was.
bool options_answer(const command_t *command, request_t request);

static inline bool option_applies(const option_t *option, const command_t *command) {
    return !option->scopes || (option->scopes & command->scope);
}

// The index of `text` in a NULL-ended list, whatever its letter case; -1 if it is not there.
int choice_find(const char *const *choices, const char *text);
// "a, b, c" from the choices whose bit is set; the caller frees it.
char *choice_list(const char *const *choices, unsigned bits);
