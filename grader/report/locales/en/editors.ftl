### Editors, notebooks and languages.

cli-error = error: { $cause }
status = { $status ->
    [pass] pass
    [fail] fail
    [skipped] skipped
   *[error] error
}

language-unknown = The grader has no messages in `{ $language }`, and gives them in English. It has { $languages }.
language-bad-messages = { $path }:{ PLAIN($line) }: this is no message in Fluent's syntax; write `id = text`, and close every brace
manifest-hint-count = this stage has { $found } hints in `{ $language }` and { $wanted } in its first language; give each language the same number

lsp-check = Check { $exercise }
lsp-next-hint = Show the next hint for { $exercise }
lsp-no-exercise = This file is in no exercise's folder. Open one in `exercises/`.
lsp-no-hint = There is no hint to give.
lsp-no-report = the check ended without a report; run `grader check` in a terminal to see why
lsp-on-case = Seen on the case { $case }.
lsp-other-side = the other thread is here
lsp-passes = { $exercise } passes.
lsp-related = { $role } this line

handout-no-package = the dev container, the workflow and any notebooks cannot install the grader yet; give `handout` its wheel, with --package FILE or --package URL
handout-bad-package = `{ $package }` is neither a wheel (a file that ends in .whl) nor an address that starts with https://; `make dist` builds a wheel
handout-notebook-needs-cargo = the notebook of { $exercise } needs cargo, which Colab lacks; a course from `grader init --host cpp` does not
notebook-set-up = Set up: run this once
notebook-no-package = The grader is not installed. Upload its wheel, which your instructor has, beside this notebook, and run this cell again.
notebook-how =
    ## Your work

    Each cell below holds one file. Running it saves the file and checks the exercise with all the files as they were last saved.
    So run a cell after each change to it, and run every cell that you have changed again after a restart.
notebook-more = One more hint, each time that you run it:
notebook-hand-in = This writes `submission.zip`, to hand in:
