### Grades: the class's page, a student's feedback, and the exports.

score = { $score } of { $maximum }
score-missing = not graded

feedback-nothing-to-grade = there was nothing to grade
feedback-not-graded = this could not be graded, which is no verdict on it
feedback-comment = from your instructor: { $comment }
feedback-banner = { $overridden ->
    [true] { $student }: { $score }, set by your instructor
   *[false] { $student }: { $score }
}
review-not-graded = it was not graded; run the same command again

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
class-nothing-to-review = Nothing.
class-everyone = Everyone
class-own-score = { $score } (yours)

export-hint = Hint: { $hint }
export-whole-exercise = all cases
export-stopped = { $exercise }: stopped at the stage { $stage }
