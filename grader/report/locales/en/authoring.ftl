### An instructor's commands: new, seed, bless, verify and handout.

## new

new-wrote = Wrote exercises/{ $name } and solutions/{ $name }, with { COUNT($stages, "stage") }:
new-next = Put the hints in exercise.toml into your own words, and prove it all with: grader verify { $name }
new-bad-name = `{ $name }` cannot name an exercise; use up to 64 letters, digits, - and _
new-exists = { $path } is already there; choose another name, or move it away
new-unusable = the solved kernel cannot be used
new-no-difference = the solved and the broken kernel are the same; put a bug in the broken one
new-too-many-differences = the kernels differ in { $places } places, past the limit of { $most_bugs }; make the broken one from a copy of the solved one
new-no-rules = { $cause }, then run `grader bless { $name }`; the stages have no rules yet
new-hint-general = Read the report, and follow one thread through the kernel.
new-hint-line = Look closely around line { PLAIN($line) } of { $kernel }.
new-hint-fix = `{ $wrong }` should read `{ $right }`.
new-solution-fails = the solution fails ({ $finding }); mend it, or what was guessed in { $host } (`len` and `grid_dim`)
new-harmless = the difference on line { PLAIN($line) } fails no case, so it was left out
new-bad-parameter = no host can be drafted for the parameter `{ $parameter }`; use plain numbers and pointers to them, or start from --template and adapt its host.rs
new-no-kernel = there is no `__global__` function in it; name the kernel's file
new-no-output = `{ $kernel }` has no pointer that it may write through; give it an output
new-readme =
    # { $name }

    The kernel `{ $kernel }` in `kernel.cu` has bugs. Fix them one at a time, and keep its name and its parameters.
    `host.rs` launches it, and `output_examples/{ $name }/` holds what it should compute.

    ```sh
    grader check { $name }
    ```

    A pass needs the right output on every case, and no out-of-bounds access, race or uninitialised read.

## seed

seed-unknown-stage = { $exercise } has no stage `{ $id }`; { $suggestion }
seed-no-stages = { $exercise } has no stages, so there is nothing to seed; edit its starter by hand
seed-done = { $count ->
    [0] { $path } now has no bugs.
   *[other] { $path } now has the bugs of { $stages }.
}
seed-backup = The files that it replaced are in { $path }.

## bless

bless-changes = { $changes ->
    [0] { $exercise }: the references are current
   *[other] { $exercise }: { COUNT($changes, "change") }
}
bless-backup = The old ones are in { $path }.
bless-question = Replace them? [y/N]
# How an answer to that question starts if it agrees.
bless-yes = y
bless-source-fails = { $file ->
    [none] the solution
   *[other] { $file }
} fails on the case { $case } ({ $finding }); mend that first
bless-values-change = changes in { $share } of its values
bless-shape-changes = becomes { $shape }
bless-unused = belongs to no case
bless-damaged = is damaged
bless-new = is new

## verify

verify-progress = { $done } of { $of }
verify-claim = { $holds ->
    [true] ✓ { $claim }
   *[false] ✗ not so: { $claim }
}
verify-observed = Observed: { $finding }
verify-finding = { $case ->
    [none] { $kind }: { $summary }
   *[other] { $kind } on the case { $case }: { $summary }
}
verify-stale-reference = { $path } { $change }; run `grader bless { $exercise }`
verify-references = the references are current
verify-solution-fails = it fails; see `grader check { $exercise } --solution`
verify-solution = the solution passes
verify-stale-starter = { $name } is not the solution with each stage's first bug; run `grader seed { $exercise }`
verify-starter-passes = it passes as it is, which leaves the student nothing to do
verify-starter = the starter is the seeded solution, and fails
verify-bug = the bug at { $place } (stage `{ $stage }`)
verify-bug-passes = { $subject } passes; add a case that shows it, or choose another bug
verify-no-common-symptom = the bugs of `{ $id }` have no symptom in common, so give them stages of their own
verify-twins = `{ $id }` and `{ $twin }` cannot be told apart, so make them one stage, or add a case that only one of them fails
verify-bugs-alone = each bug alone gives its own stage ({ COUNT($bugs, "bug") })
verify-gives-stage = gives the stage `{ $stage }`
verify-gives-pass = passes
verify-gives-no-stage = fits no rule
verify-more = so it is with { $more } more
verify-narrow = narrow the rule of `{ $stage }`
verify-hidden = `{ $stage }` hides `{ $id }`, so put its stage first
verify-new-symptom = together they show something new, so choose a bug that does not disturb the other
verify-rule-fits = this rule would fit the stage `{ $id }`
verify-bug-misleads = { $subject } { $gives }; { $remedy }
verify-mix-misleads = the mix of { $bugs } { $gives }, and should give `{ $id }`; { $remedy }
verify-mixes = every mix gives the first unfixed stage ({ $is_all ->
    [true] all
   *[false] a sample of
} { $plain } mixes of the starter's bugs{ $varied ->
    [0] )
   *[other] , and a sample of { $varied } with the others)
}

## handout

handout-not-empty = { $path } is not empty; name a new folder, so that nothing old is handed out with it
handout-left-out = Left out: { $reason }.
handout-wrote = Wrote a lab of { COUNT($exercises, "exercise") } to { $path }.
handout-wrote-each = Wrote { COUNT($labs, "lab") } of { COUNT($exercises, "exercise") } to { $path }, one for { $column ->
    [none] each line
   *[other] each id in the column `{ $column }`
}.
handout-no-rule = the stage `{ $stage }` has no `when` rule, so its hints would never show; `grader verify { $exercise }` suggests one
handout-quotes-hint = { $path } quotes a hint that is past the course's limit ("{ $hint }"); take it out, or raise hint_limit
handout-link = { $folder }/{ $name } is a link into solutions/
handout-named-as-solution = { $folder }/{ $name } is named as a solution
handout-starter-is-solved = the starter of { $exercise } is its solution; give it a stage and a bug, and run `grader verify { $exercise }`
handout-holds-solution = { $path } holds a solved file
roster-no-column = { $name } has { $column ->
    [none] no column of ids
   *[other] no column `{ $column }`
}; name one with --column: { $suggestion }
roster-no-id = { $name }:{ PLAIN($line) }: this row has no id; fill it in, delete the row, or choose another --column
roster-shared-folder = { $name }:{ PLAIN($line) }: `{ $id }` would share a folder with the id on line { PLAIN($earlier) }; change one, or choose another --column
roster-empty = { $name } lists no students; give one id a line
sheet-too-large = { $name } is past the limit of 4 MiB; keep only the students' rows
sheet-not-text = { $name } is not text; save the sheet as CSV
