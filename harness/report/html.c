#include "report/html.h"

#include "report/json.h"

#include <string.h>

#define GENERATOR_ELEMENT "<meta name=generator content=gnaw>"

static const char page_style[] = {
#embed "page/style.css" suffix(, 0)
};

/* The script inserts the results only as text nodes. */
static const char page_script[] = {
#embed "page/script.js" suffix(, 0)
};

/* JSON has '<' only in strings, where it could end the script element. */
static void append_embedded_json(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run) {
  struct gnaw_byte_buffer json = {};
  gnaw_format_json(&json, run);
  for (const char *next = json.data; *next;) {
    size_t length = strcspn(next, "<");
    gnaw_append_bytes(out, next, length);
    next += length;
    for (; *next == '<'; next++) gnaw_append_text(out, "\\u003c");
  }
  gnaw_free_buffer(&json);
}

static void format_html(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run) {
  gnaw_append_text(out, "<!doctype html>\n<html lang=en><meta charset=utf-8>" GENERATOR_ELEMENT "\n"
                        "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                        "<title>gnaw report</title>\n<style>\n");
  gnaw_append_text(out, page_style);
  gnaw_append_text(out, "</style>\n<body><noscript>This page needs JavaScript.</noscript>\n"
                        "<script type=application/json id=results>\n");
  append_embedded_json(out, run);
  gnaw_append_text(out, "</script>\n<script>\n");
  gnaw_append_text(out, page_script);
  gnaw_append_text(out, "</script>\n");
}

const struct gnaw_result_format gnaw_html_format = {"html", GENERATOR_ELEMENT, format_html};
