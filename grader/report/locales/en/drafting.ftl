### `grader new`.

new-guessed = What it guessed, all of which you can change in exercise.toml:
new-wrote = Wrote exercises/{ $name } and solutions/{ $name }, with { COUNT($stages, "stage") }:
new-next = It is verified. Put the README and the hints into your own words, and after any other change run: grader verify { $name }
new-bad-name = `{ $name }` cannot name an exercise; use up to 64 letters, digits, - and _
new-exists = { $path } is already there; choose another name, or move it away
new-missing = there is no { $path }; check its spelling, and the folder that you are in
new-no-sources = { $path } holds no .cu, .cpp or .c file; name the folder of the lab's code
new-too-many-files = { $path } has more than { $most } files; name a folder that holds just this lab
new-file-too-large = { $path } is past the limit of 256 MiB; move it away, or use a smaller one
new-renamed = { $own } and { $theirs } are one file, which is called { $common }
new-withheld = students get { $name } empty, as it holds kernels and only the solved program has it
new-no-difference = the solved and the broken code are the same; put a bug in the broken one
new-no-main = arguments, --stdin and --flag are for a program, and the solved code has no `main`; name all of the program, or leave them out

## Stages

new-broken-passes = the broken code passes too; choose arguments or a bug with which it goes wrong
new-is-skeleton = the broken code is a skeleton to fill in, so it makes one stage, whose hints give nothing away
new-harmless = the difference on line { PLAIN($line) } of { $file } fails no case, so it goes with the nearest stage
new-joined = the differences at { $one } and { $other } cannot be told apart by what they show, so they make one stage
new-hint-general = Read the report, and follow one thread through the kernel.
new-hint-build = Nothing has run yet. Read the first error of the build, word by word.
new-hint-run = See where the run stops, and where the values on that line come from.
new-hint-place = line { PLAIN($line) } of { $file }
new-hint-line = Look closely around { $places }.
new-hint-fix = `{ $wrong }` should read `{ $right }`.
new-hint-add-after = `{ $right }` is missing after `{ $before }`.
new-hint-add-before = `{ $right }` is missing before `{ $next }`.
new-hint-remove = `{ $wrong }` should go.
new-hint-skeleton = Read the README, and fill in what is missing in { $files }.
new-hint-small-steps = Take one step at a time, and check after each: the report says what it sees next.

## Programs

new-built-by-make = its Makefile builds it from { $files }
new-built-from = it is built from { $words }{ $objection ->
    [none] {""}
   *[other] , and not by its Makefile ({ $objection })
}
new-several-mains = { $files } each have a `main`; leave only one of them in the folder, or add a Makefile
new-inputs-clash = the input { $path } has the name of another file of the exercise; rename it
new-case = its first case has { $arguments ->
    [none] no arguments
   *[other] the arguments `{ $arguments }`
}{ $stdin ->
    [none] {""}
   *[other] , reads { $stdin } as its standard input,
} and finds { $count ->
    [0] no files
   *[other] { $inputs }
}{ $more ->
    [0] {""}
   *[other] , with { $more } more,
} in its folder
new-text = text of { COUNT($lines, "line") }{ $any_order ->
    [true] {" "}in any order
   *[false] {""}
}{ $extra_lines ->
    [true] , to which students may add lines
   *[false] {""}
}{ $masked ->
    [0] {""}
   *[other] , masked by { $masks }
}
new-output = the output `{ $name }` is { $what }, { $is_exact ->
    [true] and must be exact
   *[false] with a tolerance of { $absolute }{ $is_relative ->
        [true] {" "}plus { $relative } of each value
       *[false] {""}
    }
}
new-ignored = the output `{ $name }` is not compared, as it looks like a picture of the program's own error
new-no-generator = its one case has fixed inputs, so work that stores the answers would pass; before you grade it, give a case a `generator`
new-no-output = the solved program gave no output; see what `grader exec` says of it
new-program-fails = the solved program fails: { $finding }{ $printed ->
    [none] {""}
   *[other] {" "}(it printed: { $printed })
}; { $remedy ->
    [build] mend it, or give what its build lacks, as in --flag=-lpng or --flag=-DN=64
    [stdin] it reads standard input, so give it some with --stdin FILE
    [time] give it a smaller case after `--`, or raise --time-limit
    [arguments] give it the arguments that it needs after `--`
   *[mend] mend that first, as no student could pass otherwise
}
new-unsteady = the solved program's output differs from run to run, in more than times that can be masked; give its random numbers a fixed seed, and print nothing else that changes. In a second run, { $finding }{ $diff }
new-outputs-ignore-kernels = the outputs are the same when the kernels do nothing, so only the checkers can tell right kernels from wrong ones; have the program print or write what they compute
new-readme-of-program =
    # { $name }

    This program is broken or unfinished. Mend { $files }, one step at a time, and keep what it prints and writes as it is meant to be.
    `exercise.toml` lists the cases that it is run on, and `output_examples/{ $name }/` holds what each should give.

    ```sh
    grader check { $name }
    ```

    A pass needs the right outputs on every case, and no out-of-bounds access, race or uninitialised read.

## Kernels

new-no-kernel = the solved code has neither a `__global__` function nor a `main`; name the kernel's file
new-bad-parameter = no host can be drafted for the parameter `{ $parameter }`; use numbers, structs of numbers without arrays, and pointers to either, or give the code a `main`, which makes it a program exercise
new-writes-nothing = `{ $kernel }` has no pointer that it may write through; give it an output
new-several-launchers = { $names } each launch a kernel, and only one would run; call them from one function, or give the code a `main`
new-needs-cpp = a host in Rust cannot run this code, as { $reason }; leave --host out, and it gets one in C++
new-host-in-cpp = the host is in C++, as { $reason }
new-reason-launch = the code has a launch of its own
new-reason-template = the kernel is a template
new-reason-types = the kernel takes types that only C++ knows
new-does-not-build = the solved code does not build: { $finding }; mend that first
new-calls = the host calls `{ $name }`, which launches the kernels
new-template = the kernel runs as `{ $name }`, which stands in host.cu
new-other-kernels = only `{ $name }` runs; to run { $others } too, add a function that launches them all
new-input = `{ $name }` is an input of { $shape }
new-role = `{ $name }` is an output of { $shape }{ $role ->
    [zeros] , which starts as zeros
    [input] , and an input too
   *[unset] {""}
}
new-shape = { $size } { $channels ->
    [3] RGB pixels
    [4] RGBA pixels
   *[1] values of type { $element }
}
new-launch = the grid is { $grid }, in blocks of { $block }
new-same-size = `{ $name }` is the same as `{ $other }`
new-bins = `{ $name }` is { $count }, one for each value that a drafted input has
new-setting = `{ $name }` is a parameter, which is { $value } in every case
new-whole-blocks = the kernel works only on whole blocks, so every case has such a size
new-case-left-out = the case { $case } was left out, as the solution is not made for its size ({ $finding })
new-cannot-tell = it could not tell { $what ->
    [launch] how the kernel is launched
   *[size] how large the kernel's buffers are
}, and its guess does not work ({ $finding }). { $has_keys ->
    [true] Fill in { $keys } under [sizes] in { $path }, check the cases' `inputs` there
   *[false] Fill in the cases' `inputs` in { $path }
}, and run: grader verify { $name } --write
new-unsure = it could not be sure of { $keys } under [sizes] in exercise.toml; check that, and run `grader bless { $name }` after a change
new-readme =
    # { $name }

    `{ $kernel }` in `kernel.cu` is broken or unfinished. Mend it one step at a time, and keep its name and its parameters.
    `{ $host }` runs it with the `[sizes]` of `exercise.toml`, and `output_examples/{ $name }/` holds what it should compute.

    ```sh
    grader check { $name }
    ```

    A pass needs the right output on every case, and no out-of-bounds access, race or uninitialised read.
