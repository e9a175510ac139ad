### Outputs that have names: a host's several ones, and a program's text and files.

output-stdout = the standard output
output-named = `{ $name }`
in-output = in { $output }, { $message }
first-in-output = the first wrong value is { $place }
output-missing = there is no output { $output }
    .advice = The run ended without it. Check its name, and that the code which hands it back or writes it is reached.
output-unreadable = { $is_picture ->
    [true] { $output } is no picture that can be read ({ COUNT($bytes, "byte") })
   *[false] { $output } has { COUNT($bytes, "byte") }, which is no whole array of its type
}
    .advice = Check the sizes in the call that writes the file, and that the file is closed.
wrong-alpha = { $is_unwritten ->
    [true] the colours are right, but the alpha of { COUNT($wrong, "pixel") } is never written
   *[false] the colours are right, but the alpha of { COUNT($wrong, "pixel") } is wrong
}
    .advice = Alpha is the fourth byte of a pixel, `.w` in a `uchar4`, and 255 is opaque.

text-number = { $in_line ->
    [one] the number on line { PLAIN($line) } of { $output }
   *[other] the { ORDINAL($position) } number on line { PLAIN($line) } of { $output }
} { $is_unwritten ->
    [true] comes from device memory that nothing wrote,
   *[false] is { $actual }
} and should be { $expected }{ $wrong ->
    [one] {""}
   *[other] ; { $wrong } numbers are wrong in all
}
    .advice = { $is_unwritten ->
        [true] No thread stored that value. Compare the number of threads launched, and the limit in the guard, with the size of the output.
       *[false] Work out that number by hand, and print the values that it is made from, on the host as well as in the kernel.
    }
text-words = line { PLAIN($line) } of { $output } reads "{ $yours }", and should read "{ $expected }"
text-missing = { $output } lacks { COUNT($count, "line") }, starting at line { PLAIN($line) } with "{ $expected }"
text-extra = { $output } has { COUNT($count, "line") } too many, starting at line { PLAIN($line) } with "{ $yours }"
    .advice = All of the text is compared. Take out what you print for debugging, or have the host print it to `stderr`.
text-legend = - expected, + yours
text-more = … { COUNT($count, "line") } in all
no-arguments = no arguments
