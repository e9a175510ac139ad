### An instructor's commands: seed, bless, verify and handout.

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
bless-unsteady = the solution's output differs between two runs of the case { $case }: { $finding }{ $diff }
    Make the solution give the same output every time, or give the output a `mask`, `any_order` or `ignore` in an [[output]] table
bless-bad-output-name = `{ $name }` cannot name an output; use letters, digits, _, - and .
generator-fails = the generator of the case { $case } fails ({ $message }); it runs in a folder with the case's files and with those of its own that it names
generator-changes-nothing = the generator of the case { $case } changes none of its files; have it write over the case's input files, or write new arguments to the file `arguments`, one to a line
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
verify-idle-launch = the launch on line { PLAIN($line) } of { $exercise }'s { $file } never runs, as host.rs launches the kernel itself; take it out, or draft the exercise again with `grader new`, which gives it a host.cu that calls it
verify-starter-passes = it passes as it is, which leaves the student nothing to do
verify-starter = the starter is the seeded solution, and fails
verify-bug = the bug at { $place } (stage `{ $stage }`)
verify-bug-passes = { $subject } passes; add a case that shows it, or choose another bug
verify-generated-case = { $case }, as its generator makes it
verify-offer-write = To store the rules: grader verify { $exercise } --write
verify-wrote = Wrote the rules of { $stages }. The old manifest is { $path }.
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
handout-no-rule = the stage `{ $stage }` has no `when` rule, so its hints would never show; `grader verify { $exercise } --write` adds one
handout-quotes-hint = { $path } quotes a hint that is past the course's limit ("{ $hint }"); take it out, or raise hint_limit
handout-host-not-built = { $exercise }'s host could not be built here ({ $cause }), so its students need cargo
handout-readme =
    # Your CUDA lab

    Each folder in `exercises/` holds a program that is broken or unfinished, and a README that says what it should do.
    You need `grader`, g++ and make{ $needs_cargo ->
        [true] , and Rust's cargo
       *[false] {""}
    }. You need no GPU. `grader doctor` says what your machine lacks.

    ```sh
    grader list             # the exercises, and how far you are
    grader check { $first }
    grader hint             # one more hint
    grader debug            # stop in the thread that goes wrong
    grader watch            # check again on every save
    grader pack             # write submission.zip, to hand in
    ```

    Only the files in this table are handed in. `grader reset` gives you their first versions again.

    | Exercise | About | You edit |
    |---|---|---|
    { $rows }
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
sheet-not-text = { $name } is not text; save the sheet as CSV or as .xlsx
sheet-not-a-workbook = { $name } is not text, and no whole .xlsx file with cells in it; save the sheet as CSV
sheet-large-workbook = { $name } is past the limit of 64 MiB unpacked, or of 2,000,000 cells; keep only the students' rows
sheet-total = { $name }:{ PLAIN($line) }: this row looks like a total, and was left out
sheet-rounded = { $name }:{ PLAIN($line) }: a spreadsheet has rounded the id `{ $id }`{ $count ->
    [one] { "" }
   *[other] , one of { $count }
}; take the file as it was downloaded, or make that column text before you open it
course-bad-percent = each percentage under [late] must be from 0 to 100
bless-dependencies = Traced what the values of { COUNT($cases, "case") } depend on, for `grader explain`.
