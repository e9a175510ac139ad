### Grades: the class's page, a student's feedback, and the exports.

score = { $score } of { $maximum }
score-missing = not graded

feedback-nothing-to-grade = there was nothing to grade
feedback-not-graded = this could not be graded, which is no verdict on it
feedback-unchecked = the checkers could not vouch for this work, so your instructor will mark it by hand
feedback-comment = from your instructor: { $comment }
feedback-banner = { $overridden ->
    [true] { $student }: { $score }, set by your instructor
   *[false] { $student }: { $score }
}
review-not-graded = it was not graded; run the same command again

## The reasons for a mark

reason-line = { $has_stage ->
    [true] { $stage }, { $points }: { $why }.
   *[false] { $points }: { $why }.
}
credit-passes = the work passes every case
credit-as-solved = the bug is gone, as this code is what the solution has
credit-repaired = the bug is gone, as the work passes once the other bugs are taken out
credit-transplanted = the bug is gone, as the solution passes with this code in it
credit-right-outputs = every output is right, and the work has got past this stage
credit-later-stage = the code that this stage asks for is written, as a later stage shows
credit-one-slip = the bug is gone, as one small change makes the work pass
credit-remains = the bug is still there
credit-not-reached = the work has not got past this stage
credit-unshown = { $has_symptom ->
    [true] the code has changed, but the symptom of this bug still shows
   *[false] the code has changed, but no run shows that this bug is gone
}
credit-fails = the work still fails by a mistake of its own
credit-unearned = the output is not the kernel's work
credit-does-nothing = the work does not build, or leaves the output untouched
credit-in-order-before = the work has got past this stage
credit-in-order-shown = the symptom of this stage shows
credit-in-order-after = stages count in order, and this one comes later
credit-broken-makefile = the Makefile does not work
credit-by-cases = this is the share of the cases that the work passes and the starter does not
credit-floor = the work would earn this with one planted bug put back
credit-earlier-grader = an earlier version of the grader gave this mark
credit-late = the work is { $late }, which costs { VALUE($percent) }% of the maximum
credit-overridden = your instructor has set the mark
late = late
late-by = late by { $days } d { $hours } h { $minutes } min

## The class's page

standing-stuck = stuck at { $stage }
standing-passed = passed
standing-no-stage = failed at no stage
standing-missing = handed nothing in
standing-error = not graded

class-title = Grades
class-unconfined = This run was not confined.
class-mean = { $students ->
    [one] { $students } submission, with a mean of { $mean }.
   *[other] { $students } submissions, with a mean of { $mean }.
}
class-standings = Where they stand
class-findings = The commonest first findings
class-mistakes = Who has which mistake, by the solution's lines
class-column-line = Line
class-column-kind = Kind
class-column-students = Students
class-seeded-bug = the seeded bug of { $stage }
class-own-code = their own { $file }
class-review = To review
class-everyone = Everyone
class-unearned = Stages not earned
class-counts = { COUNT($rows, "row") }: { $review } to review, and { $nothing } handed in nothing.
class-absent = { $count } more in the sheet handed in nothing.
class-only-in-sheet = The sheet has this student, and the download does not.
class-yours = (yours)
class-of = of
class-filter = Filter by any text
class-show = Show
class-shown = Shown:
class-kind-failed = Failed
class-kind-passed = Passed
class-kind-missing = Handed in nothing
class-kind-error = Not graded
class-kind-typed = Typed here
class-column-student = Student
class-column-id = Id
class-column-exercise = Exercise
class-column-status = Status
class-column-score = Mark
class-column-stage = Symptom
class-column-late = Late
class-copies = Possible copies
class-copies-caution = These are for you to judge, and change no mark.
class-likeness = { $is_identical ->
    [true] identical
   *[false] { $share } alike, names aside
}
class-download = Download overrides.csv
class-downloaded = Put it beside this page in place of the old one, and run `grader grade` again.
class-unsaved = Typed here, and not yet in the grades:
class-no-storage = This browser keeps nothing for this page, so download your marks before you leave it.
class-previous = Previous
class-next = Next
class-back = Back to the table
class-feedback = Their feedback page
class-keys = Keys: J or → next, K or ← previous, M mark (Enter goes on), C comment, Esc back.
class-your-mark = Your mark
class-bad-mark = Type a number from 0 to the maximum, or nothing to keep the grader's mark.
class-comment = A comment for the student
class-reasons = Reasons for the mark
class-changes = Changes from the starter
class-no-changes = There are none.
class-code = Code
class-cut-short = [The rest of this file is not shown.]
class-mistake-here = The likely mistake: { $kind }.
class-attachments = Other files handed in
class-pictures = Output
class-in-sheet = { $score } in the sheet

## Exports

export-hint = Hint: { $hint }
export-unscored = { $exercises } could not be graded, so a 0 there is no verdict on your work. Tell your instructor.
export-whole-exercise = all cases
export-stopped = { $exercise }: stopped at the stage { $stage }
