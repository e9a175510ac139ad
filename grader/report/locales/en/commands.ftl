### What the commands print, apart from reports and from those that have a catalogue of their own.

## Any command

cli-long-build = Building cudarc for the hosts. This happens once.
cli-slurm-options-alone = options for Slurm were given without --slurm; add that
cli-to-begin = To begin: grader init lab
cli-note = Note: { $note }.
cannot-make = cannot make { $path }
cannot-write-in = cannot write in { $path }
cli-slurm-not-needed = this command needs no GPU; leave out --slurm

## init, check, hint, watch, list, diff, reset, update and pack

init-not-a-folder = { $path } is a file; name a folder
init-wrote = { $kept ->
    [0] Wrote { COUNT($new, "file") } to { $path }.
   *[other] Wrote { COUNT($new, "file") } to { $path }, and left the { COUNT($kept, "file") } already there as they were.
}
init-next-for-instructor = Go into that folder, and make an exercise of your own with: grader new NAME
init-next = Go into that folder, read exercises/{ $first }/{ $readme }, and run: grader check { $first }
check-would-replace = --{ $flag } would replace { $path }; name a file such as { $example }
check-repeated = Nothing has changed since this ran. `--again` runs it anew.
check-page = The page: { $path }
hint-heading = { $exercise } · { $stage }: stage { $number } of { $of }
hint-no-more = There are no more hints for this stage.
watch-checking = Checking { $exercise }…
watch-prompt = Watching exercises/{ $exercise }.  h hint  d debug  l list  n next  r run again  q quit
watch-last = This is the last exercise; `l` shows how far you are in each.
list-unchecked = not checked yet
list-edited = { $standing } (edited since)
unreadable = cannot be read: { $cause }
diff-none = { $solution ->
    [true] Your files are the same as the solution.
   *[false] Your files are the same as the starter.
}
reset-done = { $path } is as you were given it.
reset-backup = Your files are kept in { $path }; copy them back to undo this.
update-not-a-handout = { $path } has no exercises/ folder; unpack the new handout, and name the folder that has one
update-taken = Took in { COUNT($files, "new-or-changed-file") } of the course.
update-merged = { $path } has the correction, and any edits of yours.
update-clash = { $path } is as you left it, as the correction touches lines that you changed. The corrected starter is { $corrected }: take what you need from it, and delete it.
update-backup = The files that were replaced are in { $path }.
pack-not-a-zip = { $path } is no zip file's name; end it with .zip
pack-warning = Warning: in { $exercise }, { $note }.
pack-not-started = not started
pack-not-checked = not checked, as { $cause }
pack-backup = The earlier one is kept as { $path }.
pack-done = Hand in { $path }.
pack-incomplete = Wrote { $path }, which may not compile without that. Mend it, and pack again.

## run, exec, compare, build and nvcc

run-bad-value = { $name } must be { $accepted }, not `{ $text }`
run-unknown-option = there is no option --{ $name }
run-no-value = --{ $name } needs a value
run-argument-count = this takes { $wanted } arguments after `--`, not { $given }
run-bad-target = the last argument is `cpu` or `gpu`, not `{ $other }`
run-usage = { $cause }; use: { $usage }
run-would-replace = { $path } is an input and would be lost; give the output another name
run-no-reference = { $exercise } has no reference that runs on the CPU; run it with `gpu`
run-wrote-file = The program wrote { $name }, which is kept as { $path }
on-cores = { $what } on { COUNT($cores, "core") }
run-wrote = Wrote { $path }: { $shape }
run-time = Time: { $ms } ms
run-time-emulated = Time: { $ms } ms (emulated on the CPU, so unfit for speed-ups)
run-time-debug = Time: { $ms } ms (a -G build, so unfit for speed-ups)
run-time-whole = Time: { $ms } ms (with allocations and copies)
progress-launch = Checking launch { $launch }: { PERCENT($share) } of its threads are done, with about { VALUE($seconds) } s to go.
progress-launches = Checking launch { $launch }, after { VALUE($seconds) } s.
exec-no-file = there is no file { $input }; check the path
exec-bad-options = { $message }; see `grader exec --help`
exec-unknown-option = nvcc has no option { $options }; pass one for the host compiler with -Xcompiler
exec-not-a-source = { $file } is no .cu, .cpp or .c file; leave headers out, and put the program's own arguments after `--`
exec-given-up = the check is not finished; mend what it has found so far, and run it again with a smaller input or a longer --time-limit
compare-would-replace = --diff would replace one of the two pictures; give it another name
compare-sizes = The sizes differ: { $a } is { $first }, and { $b } is { $second }.
compare-identical = Identical: { $pixels ->
        [one] the one pixel is
       *[other] all { $pixels } pixels are
    } the same, as 8-bit RGB.
compare-differing = { $differing } of { COUNT($pixels, "pixel") } differ ({ PERCENT($share) }).
compare-first = The first is { $point }: { $in_a } against { $in_b }.
compare-largest = The largest error is { $error }, at { $point }.
compare-picture = The difference: { $path }
build-host = { $is_built ->
    [true] { $name }: the host is built
   *[false] { $name }: the host does not build
}
build-kernel = { $name }: the kernel is built with { $compilers }
nvcc-help = grader stands in for nvcc 13.0. Its options, long and short, with what follows each (* any value, # a number):
nvcc-only-the-kernel = without a CUDA toolkit, make can build only { $kernel }; use `grader exec` for other files
nvcc-unsupported = the CPU device does not support { $feature }; build this with a CUDA toolkit
init-other-language = the exercises in { $path } have a { $other_host }; name a new folder for a course in the other language
