### Mistakes in a lab's files, and files that are missing.

## Any file

suggestion-nearest = did you mean `{ $nearest }`?
suggestion-all = choose from { $choices }
suggestion-none = there are none
toml-too-large = { $name } is past the limit of 1 MiB; shorten it
toml-newer-format = format { $format } needs a newer grader; this one reads format { $known }
toml-no-format = start the file with the line `format = { $format }`
toml-typographic = this line has a curly quote or a no-break space, as word processors write; type a plain one
toml-at-line = { $file }:{ PLAIN($line) }: { $message }
toml-parser = { $message }
toml-unknown = { $is_key ->
    [true] unknown key `{ $name }`; { $suggestion }
   *[false] unknown value `{ $name }`; { $suggestion }
}
source-too-large = { $path } is past the limit of 4 MiB for a source file; shorten it, or move it away
array-unreadable = { $path } is damaged or of another kind; save it with numpy.save as a row-major array of one or two dimensions, of uint8 or of 32- or 64-bit numbers
picture-unreadable = cannot read { $name } ({ $cause }); check the path
picture-damaged = { $name } is not a readable PNG or JPEG ({ $cause }); export it again as one
picture-too-large = { $name } is { PLAIN($width) }×{ PLAIN($height) }, past the limit of 67,108,864 pixels; scale it down
evidence-missing = there is no file { $shown }; check the path
evidence-damaged = { $shown } is damaged, or holds no evidence; save it again with `grader check --save-evidence`
evidence-newer-format = { $shown } has format { $format }, which needs a newer grader; this one reads format { $known }
evidence-other-cases = { $shown } was saved when { $exercise } had other cases or references; check it again with --save-evidence
evidence-too-large = { $shown } is past the limit of 2 GiB of outputs; save it with smaller cases

## The lab

lab-not-a-lab = { $name } has no exercises/ folder; make a lab with `grader init { $name }`
lab-outside = this folder is in no lab; make one with `grader init lab` and go into it, or pass --lab DIR
cannot-read = cannot read { $path }
lab-unknown-exercise = there is no exercise `{ $name }`; { $suggestion }
lab-empty = this lab has no exercises; `grader init DIR` writes one that has
exercise-missing-file = { $path } is missing; restore it, or get the starter back with `grader reset`
exercise-no-solution = this lab has no solutions/{ $name }; `grader init DIR --instructor` writes one that has the bundled solutions
exercise-missing-solved-file = { $path } is missing; put the solved version of each editable file there
exercise-no-starter = { $path } is missing, so the starter is not known; copy it from the lab that you were given
input-without-source = an input needs either `file` or `generate`
exercise-no-reference = { $folder } has no reference for the case `{ $case }`; restore it, or make it with `grader bless { $name }`
update-from-itself = that is this lab itself; name the folder of the new handout
progress-passed = passed
progress-at-stage = fails at stage { $number } of { $of } ({ $stage })
progress-at-no-stage = fails, at none of its stages
progress-set-aside = The record of your progress is damaged or from a newer grader, so it was moved to { $path } and starts afresh.

## exercise.toml

manifest-accepted-values = { $is_float ->
    [true] a number from { $min } to { $max }
   *[false] a whole number from { $min } to { $max }
}
manifest-no-case = add at least one [[case]]
manifest-time-limit = `time_limit` must be from 0.1 to 3600 seconds
manifest-passes = `passes` must be from 0.001 to 1,000,000
manifest-bad-name = `{ $name }` cannot name a { $table }; use up to 64 letters, digits, - and _
manifest-name-taken = there is already a { $table } `{ $name }`; rename one of the two
manifest-file-outside = `{ $name }` leaves the exercise's folder; name a file inside it
manifest-file-missing = `{ $name }` is missing; restore it, or { $suggestion }
manifest-not-a-source = `{ $name }` is no source file; name only CUDA, C++, Rust and make files
manifest-sectors = `sectors_per_request` must be from 1 to 32
manifest-negative-budget = a budget must be 0 or more
manifest-work-counts = `writers`, `shared_writers` and `blocks` must be at least 1
manifest-work-shares = `thread_share`, `block_share` and `shared_memory` must be from 0 to 1
manifest-work-unchecked = `work` is counted only where every checker runs; put it on a small case, or add `checked = true`
manifest-host-rules = `occupancy`, `waves` and `overlap` must be from 0 to 1
manifest-unknown-parameter = there is no [[parameter]] `{ $name }`; { $suggestion }
manifest-parameter-out-of-range = `{ $name }` must be { $accepted }
manifest-parameter-missing = give this case a value for `{ $name }`, which has no default
manifest-input-outside = `{ $name }` leaves inputs/; put the file there
manifest-input-missing = inputs/{ $name } is missing; restore it (`grader init` in a new folder writes the bundled ones), or { $suggestion }
manifest-input-size = give a `width`, so that width × height is from 1 to 67,108,864
manifest-no-hint = give this stage at least one hint
manifest-points = `points` must be from 0 to 1,000,000
unknown-case = there is no case `{ $name }`; { $suggestion }
manifest-unknown-file = there is no file `{ $name }`; { $suggestion }

## bugs.toml

bugs-not-editable = `{ $name }` is not an editable file; { $suggestion }
bugs-same = `solved` and `broken` are the same; change `broken`
bugs-no-version = `{ $version }` is no folder beside this list with an editable file in it; put one there
bugs-incomplete = give this bug `file`, `solved` and `broken`, or else only a `version`
bugs-unknown-stage = there is no stage `{ $stage }`; { $suggestion }
bugs-overlap = this overlaps a bug of the stage `{ $stage }`; quote less text, and put any stage that has a `version` first
bugs-stage-without-bug = add a [[bug]] for the stage `{ $stage }`
bugs-empty = `solved` is empty; to add text, quote what stands before it in both
bugs-ambiguous = this text is on lines { PLAIN($first) } and { PLAIN($second) } of the solved { $name }; quote more of one
bugs-not-found = this text is not in the solved { $name }; the nearest line there is `{ $nearest }`

## Programs, named outputs and sizes.

manifest-no-sources = [program] needs `sources`, or a Makefile beside this file
manifest-inputs-in-program = a program's case has no `inputs`; name its files in `arguments`, `stdin` or `files`
manifest-key-of-program = only the case of a whole program has `{ $key }`; add a [program] table, or take the key out
program-bad-flags = `flags` under [program] in exercise.toml cannot be read ({ $message }); give each of nvcc's words in quotes of its own
program-unknown-flags = nvcc has no option { $flags }; mend `flags` under [program] in exercise.toml, and pass the C++ compiler's options as -Xcompiler=OPTION
case-files-too-large = the files of the case { $case } are past the limit of 256 MiB; give it smaller ones
output-not-an-array = the reference `{ $name }` is no whole array of its `type` after `skip` bytes; mend its [[output]] table in exercise.toml
sizes-no-value = fill in `{ $name }` under [sizes]: "{ $formula }" has no value; use numbers, + - * /, ceil(), floor(), min(), max(), the parameters, the other sizes, and width(N) or height(N) of input N
