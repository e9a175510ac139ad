### What `grade` and `export` tell an instructor.

## The run

grade-building = Building hosts
grade-grading = Grading
grade-scoring = Scoring
grade-cannot-confine = students' code cannot be confined here, as { $objection }; grade on another machine, or add --unconfined to run it with all of your rights
grade-no-submissions = cannot read { $name }; name the folder or the archive of the submissions
grade-inside-out = the submissions are inside --out; name another folder for the grades
grade-summary = { $exercise }: { COUNT($submissions, "submission") }, with a mean of { $mean }
grade-to-review = { $count } to review; give your own scores in { $path }:
grade-hosts-built = The hosts are built. Run the same command without --build-only, on any machine that has this lab and that folder.
grade-unjudged = { COUNT($submissions, "submission") } could not be judged, and got no score; mend the cause, and run the same command again
grade-more-to-review = The page lists the rest.
grade-wrote = Wrote { $files } in { $path }.
grade-progress = { $done } of { $all }, about { $left } left
grade-out-not-empty = { $name } holds other files; name a new folder, or one that `grader grade` made
grade-out-in-exercises = { $name } would be handed out with the exercises; name another folder
grade-out-locked = another `grader grade` is writing to { $name }; wait for it, or name another folder
grade-copy-damaged = a stored copy of this submission is damaged; run the same command again
grade-no-randomness = there is no source of random numbers ({ $error }); give --seed
grade-no-plan = the plan of this run is gone; run `grader grade` again
grade-makefile-fails = the solution's Makefile fails ({ $refusal }); run `grader verify { $exercise }`
grade-process-failed = the grader's own process for it failed ({ $end }); run the same command again
grade-solution-unjudged = the solution of { $name } cannot be judged here: { $cause }
grade-solution-fails = the solution of { $name } fails here ({ $why }), so nobody was graded; run `grader verify { $name }`{ $confined ->
    [true] ; if that passes, a tool needs a file that confinement hides
   *[false] { "" }
}
grade-disk-full = the disk of temporary files is full; free some space, or point TMPDIR elsewhere
grade-with-working-makefile = with a working Makefile, the rest { $standing }
grade-no-stage = it fits no stage: { $finding }
grade-unshown = { $count ->
    [one] it could not be shown that the bug of { $stages } is gone
   *[other] it could not be shown that the bugs of { $stages } are gone
}
grade-own-mistake = { $is_hidden ->
    [true] it still fails with the remaining bugs taken out, and as handed in it shows this: { $finding }
   *[false] it fails by a mistake of its own: { $finding }
}
grade-evasion = the checkers cannot vouch for { $unsupported }; look at the code, and mark it by hand
grade-unvouched = its output is right, but the checkers did not see all of it run ({ $notes }); look at the code, and mark it by hand
grade-conditional = { $place } compiles other code depending on `{ $name }`, and only one branch was checked
grade-copy = { $is_identical ->
    [true] its work is identical to that of { $other }
   *[false] { $share } of its own code is like that of { $other }, names aside
}
grade-not-in-sheet = its mark is not in the sheet, as { $why }
grade-lateness-unknown = the platform does not say how late it is, so one day was counted
grade-kept-marks = { $count ->
    [one] 1 mark is
   *[other] { $count } marks are
} kept from another version of the grader; --regrade marks everyone anew, by today's rules
grade-unchecked = its output is right, but no checker could run on it
grade-unmeasured = its output is right, but the CPU device could not hold it to its budget or its rules
grade-scoring-needs-cargo = scoring it takes other builds of its host, and so cargo; run the same command on a machine that has it
grade-report-damaged = a stored report is damaged; add --regrade
grade-not-finished = name a folder that `grader grade` has finished writing
grade-file-damaged = { $name } is damaged; run `grader grade` again

## Slurm

slurm-refused = sbatch refuses the job ({ $refusal }); { slurm-remedy }
slurm-remedy = check [slurm] in exercises/course.toml and the flags against what `sinfo` shows
slurm-no-answer = Slurm does not answer ({ $refusal }); run the same command again when it does
slurm-waiting = (waiting: { $reason })
slurm-silent = they printed nothing; do the nodes see the grader and this folder at the same paths?
slurm-fruitless = its Slurm tasks ended { $fruitless } times without a result ({ $printed })
slurm-again = Job { $id } left { COUNT($submissions, "submission") } undone; submitting again.

## Submissions

intake-no-students = { $name } has no folder or archive for each student; if it is one student's work, add --single NAME
intake-strays = left out { COUNT($files, "file") } in no student's folder: { $names }
intake-loose-files = some files are in no exercise's folder, and do not show which they are for; name one with --exercise, and grade each by itself
intake-no-generator = { $exercise } has no hidden cases, so work that stores the answers passes; to get some, give a case a `generator`
intake-loose-files-taken = files in no exercise's folder were taken for { $exercise }; --exercise says otherwise
intake-nothing = nobody in { $name } has handed in any exercise's files; check the path, or name one with --exercise
intake-not-an-archive = { $name } is no folder, and no whole zip or tar.gz file; download it again
intake-past-limit = it is past the limit of { $limit }
intake-limit-unpacked = { $size } when unpacked
intake-limit-sources = { $size } of sources
intake-limit-entries = { $entries } entries
intake-link = is a link or a special file, and is not followed
intake-too-deep = is past the limit of { $deepest } folders deep
intake-too-large = is past the limit of 4 MiB for a source file
intake-too-nested = it is past the limit of { $most_nested } archives within each other
intake-no-room = cannot write a temporary file; free some space
intake-unknown-archive = only zip, tar and tar.gz archives are opened
intake-copies-differ = { $paths } differ, and each could be its { $name }
intake-passed-over = { $graded } was graded, and not { $other }, which differs
intake-other-name = { $path } was taken for { $name }, which was not handed in
intake-empty = { $path } is empty{ $stands_in ->
    [true] , so the starter's stood in
   *[false] { "" }
}
intake-choose = { $copies }; name the one to grade under `use` in { $file }
intake-troubles = { $troubles }; get the files themselves, and grade again
intake-chosen-missing = `use` names { $path }, which was not handed in
intake-instead = (it has { $others })
intake-exercise-missing = nothing of this exercise was handed in{ $instead }
intake-files-missing = { $missing } { $count ->
    [one] was
   *[other] were
} not handed in{ $instead }, so the starter's stood in

## overrides.csv

override-no-header = { $path } has no header with student, exercise and score; put that row back, or move the file away
override-new-row = { $path }:{ PLAIN($line) }: there was no such row; put changes in { $file }, and delete this file
override-adopted = The scores that you changed in { $sheet } are now in { $name }.
override-at-odds = you have given { $student } one mark in grades.csv and another in worksheet.csv; take one of them back
override-bad-score = the score `{ $score }` must be a number from 0 to { PLAIN($most) }; correct it
override-two-rows = { $place }: { $student } has two rows for { $exercise }; keep one
override-ambiguous = { $place }: `{ $student }` could be { $first } or { $second }; rename one of their folders
override-unknown-student = { $place }: `{ $student }` is not among the submissions; { $is_near ->
    [true] did you mean `{ $nearest }`?
   *[false] the nearest is { $nearest }
}

## Moodle's worksheet and Canvas's gradebook

worksheet-no-assignment = it has no assignment's column; export the gradebook once the assignment is published
worksheet-unclear-column = it is not clear which column to fill; name one with --column: { $columns }
worksheet-no-header = { $name } has no header with `Identifier` (Moodle) or with `Student` and `ID` (Canvas); give the sheet as it was downloaded, in English, French, German or Spanish
worksheet-bad-maximum = { $name }:{ PLAIN($line) }: the maximum `{ $maximum }` is no clear number above 0; write it as 100 or 12.5
worksheet-no-column = { $name } has no column `{ $column }`; name it with --column
worksheet-no-maximum = { $name } has no column `Maximum Grade`; set the assignment to points, and not to a scale
worksheet-bad-edit = { $name }:{ PLAIN($line) }: the mark `{ $score }` must be from 0 to { VALUE($most) }; correct it
worksheet-no-row-fits = no row of { $name } fits any submission; the grades are written, so give this assignment's sheet and run this again
worksheet-unplaced = no one row of the sheet fits { $students }; enter those grades by hand
worksheet-unscaled = the sheet has no row `Points Possible`, so its scores are not scaled
worksheet-doubt = the sheet has no mark for { $students }, as { $why }; enter it by hand
worksheet-unmarked = there is no mark for { $students } yet, so the sheet keeps what it had
worksheet-excused = the sheet keeps `EX` (excused) for { $students }
worksheet-canvas-groups = the names of { $students } are not those of their rows, as for a group; each mark is in the row of the user whose id the files have, so see to any other members
worksheet-pinned = the marks that you typed into worksheet.csv for the ids { $ids } are kept there, and are in no other file; empty a cell to get the grader's back
worksheet-upload-first = upload worksheet.csv to Moodle before feedback.zip; the other way round, Moodle skips the grades unless you tick "Allow updating records that have been modified more recently"
worksheet-more = { $count } more
worksheet-comment = { $exercise }: { $score }
worksheet-lost-stages = no points for { $stages }
doubt-groups = its folder could be that of each of the groups { $groups }
doubt-name = its number, { $id }, is that of `{ $name }` on line { $line }, and no group has its name
doubt-number = the user's id in its file's name could be { $id } or { $other }
doubt-anonymous = the download is anonymous, and the gradebook does not have its ids
doubt-rows = it fits each of the lines { $lines }
doubt-rival = { $other } fits the same row

## export

export-would-replace = --out would replace { $path }; name a .{ $extension } file
export-wrote-autograder = Wrote { $path }. Upload it as the autograder of an assignment worth { PLAIN($points) } points.
export-unjudged = { $name } could not be judged: { $error }
