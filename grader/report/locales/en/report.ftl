### What a report says around its findings.

checker-cpu-device = the CPU device's checkers
checkers-silent = { $checker_count ->
    [0] no checker could run
   *[other] { $checkers } found nothing
}
conclusion-pass = { $has_budget ->
    [true] Pass: { COUNT($cases, "case") } right and within the budget, and { checkers-silent }.
   *[false] Pass: { COUNT($cases, "case") } right, and { checkers-silent }.
}
conclusion-clean-program = No findings: the program ran to its end, and { checkers-silent }. Its output was not compared with anything, so it may still be wrong.
conclusion-no-stage = This fits none of the exercise's stages, so it may be a mistake of your own. This is what was seen:
conclusion-shortcut = A right output is not all: this exercise also says how the threads must share the work.
conclusion-findings = { COUNT($findings, "finding") }:
remarks = { $count ->
    [one] One remark, on what is legal but probably not meant:
   *[other] { $count } remarks, on what is legal but probably not meant:
}

stage-reached = { $id }: stage { $number } of { $of }
hint = Hint { $number } of { $of }: { $text }
hint-is-about-last = The hint is about the last of these findings. What stands before it is another mistake; mend that first.
kind-on-case = { $kind }, on the case { $case } ({ $setting })
across-cases = Across the cases, { $clue }.
hidden-findings = { $count ->
    [one] { $count } more finding in --json and --html.
   *[other] { $count } more findings in --json and --html.
}
shown-case = The case { $case }:
printed = { $is_cut ->
    [true] Your code printed this, and more (`grader run` shows it all):
   *[false] Your code printed:
}
offer-hint = More: grader hint { $exercise }
offer-search = Find the line: grader hint { $exercise }
offer-explain = See which thread did what: grader explain { $exercise }
offer-debug = Step through it: grader debug { $exercise }
offer-bench = Time it: grader bench { $exercise }
saved-output = Your output: { $path }
saved-difference = The difference: { $path }
note = Note: { $note }.

## Pictures.

label-yours = yours
label-expected = expected
label-difference = difference
label-unwritten = never written
zoom = zoom on x { PLAIN($left) }–{ PLAIN($right) }, y { PLAIN($top) }–{ PLAIN($bottom) }
legend-wrong = { $in_colour ->
    [true] red to yellow: wrong
   *[false] # wrong
}
legend-unwritten = { $in_colour ->
    [true] magenta: never written
   *[false] ? never written
}

## Memory traffic.

traffic-title = { $has_case ->
    [true] Traffic on the case { $case }, with sectors and conflicts for each request
   *[false] Traffic, with sectors and conflicts for each request
}
traffic-heading = { $is_cut ->
    [true] { traffic-title } (the busiest lines; --json has all):
   *[false] { traffic-title }:
}
column-line = line
column-requests = requests
column-sectors = sectors
column-conflicts = conflicts
column-per-output = per output
column-accesses = accesses

## Plots.

axis-time = milliseconds; shorter is better
axis-size = size of one copy
axis-rate = GB/s

## The HTML page.

page-explanation = See which thread did what
page-on-case = on the case
page-unwritten = unwritten
page-hint = Stage { $number } of { $of }, hint { $hint_number } of { $hints }:
page-printed = What your code printed
page-cases = Cases
page-correct = { PERCENT($share) } right
page-expected-picture = The expected picture
page-your-picture = Your picture
page-slider = How much of your picture shows
page-difference-picture = Where the two differ
page-legend = Red to yellow: wrong, by more and more. Magenta: never written.
page-zoom = Zoom: click a picture, or use the arrow keys here. A wrong pixel shows yours above the expected.
page-index = index
page-case-skipped = This case did not need to run.
page-no-picture = There is no picture to compare.
