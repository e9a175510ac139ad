### Numbers, nouns and lists.
###
### A number is grouped by thousands, unless it goes through one of these functions:
###   PLAIN($n)    1024, with no grouping         VALUE($x)    a value of an array
###   FIGURE($x)   three significant digits       PERCENT($x)  a share from 0 to 1
###   ORDINAL($n)  second, 16th
### NOUN($noun), NOUNS($noun) and COUNT($n, $noun) take the key of one of the nouns below.
### A flag is `true` or `false`, and a value that is missing is `none`.

count = { $count ->
    [one] { $count } { $singular }
   *[other] { $count } { $plural }
}
span = { $count ->
    [one] { NOUN($noun) } { $first }
   *[other] { NOUNS($noun) } { $first }–{ $last }
}
ordinal = { $position ->
    [2] second
    [3] third
   *[other] { PLAIN($position) }{ NUMBER($position, type: "ordinal") ->
        [one] st
        [two] nd
        [few] rd
       *[other] th
    }
}
digit-group = ,
decimal-mark = .
list = { $others } and { $last }
percent = { $percent }%
size-in-bytes = { $amount } { $unit ->
    [0] B
    [1] KiB
    [2] MiB
   *[3] GiB
}
percent-nearly-none = under 0.1%
percent-nearly-all = over 99.9%

shape-colour = { PLAIN($width) }×{ PLAIN($height) } RGB pixels
shape-with-alpha = { PLAIN($width) }×{ PLAIN($height) } RGBA pixels
shape-grey = { PLAIN($width) }×{ PLAIN($height) } grey pixels
shape-array = { $width ->
    [one] { $width } { $element } value
   *[other] { $width } { $element } values
}
shape-matrix = { PLAIN($width) }×{ PLAIN($height) } { $element } values
shape-volume = { PLAIN($width) }×{ PLAIN($height) }×{ PLAIN($channels) } { $element } values

noun-block = block
    .plural = blocks
noun-bug = bug
    .plural = bugs
noun-byte = byte
    .plural = bytes
noun-byte-of-row = byte of a row
    .plural = bytes of a row
noun-case = case
    .plural = cases
noun-change = change
    .plural = changes
noun-column = column
    .plural = columns
noun-core = core
    .plural = cores
noun-element = element
    .plural = elements
noun-exercise = exercise
    .plural = exercises
noun-file = file
    .plural = files
noun-finding = finding
    .plural = findings
noun-lab = lab
    .plural = labs
noun-lane = lane
    .plural = lanes
noun-new-or-changed-file = new or changed file
    .plural = new or changed files
noun-parameter = parameter
    .plural = parameters
noun-line = line
    .plural = lines
noun-pixel = pixel
    .plural = pixels
noun-row = row
    .plural = rows
noun-stage = stage
    .plural = stages
noun-submission = submission
    .plural = submissions
noun-thread = thread
    .plural = threads
