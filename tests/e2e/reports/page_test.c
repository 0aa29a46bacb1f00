/* The HTML page as Chromium shows it, and users' text on the page and in SARIF. */
#include "build.h"

#define PROGRAM(name) SOURCE_PATH("tests/e2e/reports/programs/" name)
/* The text of markup.c as JSON has it. */
#define HOSTILE "</script><img src=x onerror=alert(1)><!-- \\\"'&amp; ?\?/ {0} [a](1) \xef\xbf\xbd"

static int write_reports(void **state) {
  return enter_temporary_directory(state) ||
         run(COMPILE_TEST("-O0 -fsanitize-coverage=trace-pc,trace-cmp" PROGRAM("markup.c"))) ||
         run("./a.out --cases=100 --html=page.html --json=page.json --sarif=page.sarif") != 1;
}

DEFINE_TEST(the_page_embeds_the_json_results) {
  expect_status(0, "sed -n '/id=results>/,/<.script>/p' page.html | sed '1d;$d' | jq . | "
                   "cmp - <(jq . page.json)");
}

DEFINE_TEST(every_file_is_valid_utf8_without_nul) {
  expect_status(
      0,
      "cat page.html page.json page.sarif > all && iconv -f UTF-8 all | tr -d '\\0' | cmp - all");
}

DEFINE_TEST(sarif_escapes_its_placeholders_and_links) {
  expect_status(0, "jq -r '.runs[0].results[].message.text' page.sarif");
  expect_output("</script><img src=x onerror=alert(1)><!-- \"'&amp; ?\?/ {{0}} \\[a\\](1) ");
}

DEFINE_TEST(chromium_shows_the_results_as_text) {
  if (run("command -v chromium")) skip();
  expect_status(
      0,
      "{ cat page.html; echo '<script>'; cat" PROGRAM(
          "inspect_page.js") "; echo '</script>'; } > inspected.html; "
                             "chromium --headless --disable-gpu --disable-quic --no-first-run "
                             "--disable-sync "
                             "--disable-background-networking --disable-component-update "
                             "--user-data-dir=profile "
                             "$( ((EUID)) || echo --no-sandbox) --window-size=500,800 --dump-dom "
                             "\"file://$PWD/inspected.html\" > dom && printf %%b \"$(sed "
                             "'s/%%/\\\\x/g' dom)\"");
  expect_output("headline: [\"1 failed, 1 passed, 1 skipped\"]\n"
                "order: [\"fails\",\"passes\",\"skipped\"]\n"
                "open: [\"fails\"]\n"
                "filtered: [\"passes\"]\n"
                "focused: \"passes\"\n"
                "marked: [\"19 /* </pre><img src=x> */\",\"13 /* </script><img src=x> */\"]\n"
                "advice: [\"bound\"]\n"
                "charts: 2\n"
                "histograms: [\"choice\",\"x\",\"Labels\"]\n"
                "injected: 0\n"
                "overflows: false\n");
  expect_output("\"before\\u0000after" HOSTILE "\"");
  /* The message, the label and the reason for skipping. */
  assert_true(count_output(HOSTILE "\"") >= 4);
  expect_output("\"</script><img>\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_page_embeds_the_json_results),
      TEST(every_file_is_valid_utf8_without_nul),
      TEST(sarif_escapes_its_placeholders_and_links),
      TEST(chromium_shows_the_results_as_text),
  };
  return cmocka_run_group_tests(tests, write_reports, leave_temporary_directory);
}
