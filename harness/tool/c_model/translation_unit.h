/* Parses a project's files with libclang. The caller disposes of the translation unit. */
#ifndef GNAW_TOOL_C_MODEL_TRANSLATION_UNIT_H
#define GNAW_TOOL_C_MODEL_TRANSLATION_UNIT_H

#include "tool/c_model/cursors.h"
#include "tool/c_model/project.h"

/* Both set project->needs_c23 if the code has fewer errors as C23 than as C17. */

/* Errors are left to the compiler that builds `source`, which may accept more than libclang. */
CXTranslationUnit parse_source(struct c_project *project, const struct c_source *source);

/* Parses a file that includes every header. Raises an error if it does not compile. */
CXTranslationUnit parse_headers(struct c_project *project);

#endif
