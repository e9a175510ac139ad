### Patterns of a wrong output that concern values: channels, windows, rounding, scale and overflow.
###
### Every pattern has $picture, $flat (an array of one row) and $noun, which is `pixel` or `element`.

## Channels. $channels lists $count of them.

channel = { $channel ->
    [0] red
    [1] green
   *[2] blue
}
channels-are = { $count ->
    [one] { $channels } is
   *[other] { $channels } are
}
channels-untouched = { channels-are } { untouched }; the rest is right
    .advice = The loop over the channels must run for 0, 1 and 2, and store each one.
channels-zero = { channels-are } 0 everywhere; the rest is right
    .advice = { channels-untouched.advice }
channels-swapped = { $channels } are swapped
    .advice = A pixel's bytes are red, green and blue, at offsets 0, 1 and 2. Check the `+ c` of every read and store, and lines that were copied from one channel to the next.
channels-copied = { $channels } are copies of { $from }
    .advice = { channels-swapped.advice }
channel-moved = { $channel } holds the values of { $from }
channels-moved = { $moves }
    .advice = { channels-swapped.advice }
channels-misaligned = every byte is moved by { $bytes }, which is no whole pixel, so each channel holds another's values
    .advice = { channels-swapped.advice }
channels-wrong = { $right_count ->
    [one] { $right } is right, but { channels-are } wrong
   *[other] { $right } are right, but { channels-are } wrong
}
    .advice = { channels-crossed.advice } Then compare the channels' lines with each other.
channels-crossed = the channels are mixed: each holds parts of the others
    .advice = Each channel needs a sum of its own, started afresh. Look for a total or a count that carries over from one channel to the next, or a step of one byte where a pixel is three.
channels-byte-steps = the channels are mixed: neighbours are taken one byte apart in place of one pixel
    .advice = { channels-crossed.advice }
channels-grey = the output is grey: all three channels hold the same mixture of the right ones
    .advice = { channels-crossed.advice }
channels-scaled = the channels are scaled differently: red by { $red }, green by { $green } and blue by { $blue }
    .advice = { channels-crossed.advice }

## The wrong neighbours. The clauses after `window` follow it, each after a semicolon.

window-work = { $smooths ->
    [true] smoothed
   *[false] filtered
}
window-fault = { $fault ->
    [horizontal] the output is { window-work } along rows only
    [vertical] the output is { window-work } along columns only
    [diagonal] the output is { window-work } along a diagonal only
    [wide] the output is { window-work } too much
    [narrow] the output is { window-work } too little
   *[shape] the output is { window-work } with the wrong neighbours or weights
}
window-area = { $flat ->
    [true] { COUNT($across, "element") }
   *[false] { $across }×{ $down } { NOUNS($noun) }
}
window-size = { $taps ->
    [none] { window-area }
   *[other] { $taps } of { window-area }
}
window = { $same_size ->
    [true] { window-fault }: each value comes from { $used } with other weights than the task's
   *[false] { window-fault }: each value comes from { $used }, and should come from { $right }
}
    .advice = { $fault ->
        [wide] { window-size-advice }
        [narrow] { window-size-advice }
        [shape] Some neighbours are skipped, counted twice or weighted wrongly. Check the conditions inside the loops.
       *[other] One loop's counter never reaches the index. Check that both offsets are used, each on its own axis, and that the row's offset is multiplied by the width.
    }
window-size-advice = Check the loops' bounds (`<` for `<=`, a radius taken for a width, a constant in place of the parameter), and how many passes the host runs.
window-off-centre = { $flat ->
    [true] the window is off centre, with offsets { $left } to { $right }
   *[false] the window is off centre, with offsets { $left } to { $right } in x and { $top } to { $bottom } in y
}
window-scaled = it is also scaled by { $gain }
clauses = { $first }; { $second }

## Off by one, or by less.

rounded-by = { $by_two ->
    [true] by 1 or 2
   *[false] by 1
}
rounded-values = { $all_wrong ->
    [true] { PERCENT($fraction) } of the values are { $how }
   *[false] { PERCENT($fraction) } of the values are { $how }, and the rest are right
}
rounding-imprecise = off by less than 0.1%, which is still past the tolerance
    .advice = Precision is lost. Look for a constant with too few digits, a fast intrinsic, or many small terms added to one large float.
rounding-truncated = cut down to whole numbers
    .advice = A value passes through an integer: an `int` variable, or a division of two integers.
rounding-too-high = too high { rounded-by }
    .advice = The result is rounded to nearest or up where the task rounds down. Look for `+ 0.5`, `round`, half the divisor added before dividing, or the upper of two bounds taken for the lower.
rounding-too-low = too low { rounded-by }
    .advice = The result is rounded down too often or too early. Look for two divisions in a row, or a multiplication by a reciprocal that is slightly too small.
rounding-either = off by 1
    .advice = The rounding differs from the task's. Look for floats or an approximate reciprocal in place of an exact division.

## Scaled or offset.

brightness-tone = { $picture ->
    [true] { $darker ->
        [true] the picture is too dark
       *[false] the picture is too bright
    }
   *[false] { $darker ->
        [true] the output is too low
       *[false] the output is too high
    }
}
every-value-is = { $noisy ->
    [true] every value is about
   *[false] every value is
}
brightness-zero = { $picture ->
    [true] the kernel computes black everywhere: the output is written, with zeros
   *[false] the kernel computes 0 everywhere: the output is written, with zeros
}
    .advice = Look for an integer division that gives 0, as `1 / count` does, a sum that nothing is added to, or an input that never reached the device.
brightness-washed-out = nearly every value is 255, so the picture is washed out to white
    .advice = { brightness-factor.advice }
brightness-factor = { $inverse ->
    [none] { brightness-tone }: { every-value-is } { $gain } times the right one
   *[other] { brightness-tone }: { every-value-is } { $gain } times the right one (1/{ $inverse })
}
    .advice = The divisor is not the number of values that were added. Look for a count that starts at 1 or counts something else, a fixed divisor, or a shift in place of a division.
brightness-difference = { $darker ->
    [true] { brightness-tone }: { every-value-is } { $difference } below the right one
   *[false] { brightness-tone }: { every-value-is } { $difference } above the right one
}
    .advice = A constant is gained or lost. Look for a sum that does not start at 0, or for each term being divided, and so rounded down, before it is added.
brightness-linear = { $is_negative ->
    [true] { every-value-is } { $slope } times the right one, minus { $offset }
   *[false] { every-value-is } { $slope } times the right one, plus { $offset }
}
    .advice = { brightness-factor.advice }

## Values that wrap around.

overflow-narrow-integer = values wrap around: each wrong one is off by a multiple of 2^{ $bits }
    .advice = A variable or a product on the way has only { $bits } bits. Widen it before the arithmetic, not after.
overflow-unclamped = it is wrong only where the result should stop at 0 or 255, and wraps around there
    .advice = The result leaves the range of a byte. Keep it in a signed `int`, clamp it to 0–255, and only then narrow it.
overflow-narrow-sum = values wrap around and never pass { $ceiling }, as if a sum of { PLAIN($terms) } were kept in { $bits } bits
    .advice = The sum does not fit its variable, or is narrowed before it is divided. Add up in an `int`, divide, and only then store a byte.
overflow-narrow-terms = values wrap around: each is off by a multiple of about { $range }/{ PLAIN($terms) }
    .advice = A sum or its terms are in a type that is too narrow or is signed: a `char` reads 128–255 as negative. Read `unsigned char`, and add up in an `int`.
overflow-too-large = values are about { $gain } times too large, and wrap around past 255
    .advice = A sum is stored without its division, or divided by too little, and a byte keeps only its last 8 bits.
overflow-too-high = values are { $by } too high (or { $or_too_low_by } too low), and wrap around the ends of a byte
    .advice = A constant is wrong, and a byte keeps only the last 8 bits of the result.
overflow-signed-byte = it is wrong only where the result should be 128 or more
    .advice = A `char` is signed, so it takes 128–255 for negative numbers. Use `unsigned char` or `int`.

low-total = { $totals ->
    [one] the total is too low: { $found } in place of { $wanted } ({ $share } of it)
   *[other] { $wrong } of the { $totals } totals are too low and none is too high: they add up to { $found } in place of { $wanted } ({ $share } of it)
}
    .advice = Some terms are lost. Look for `+=` by several threads without an atomic, a last partial block or an odd element that is left out, or one block's result overwriting another's.

## No pattern fits. The clauses after `mismatch` follow it, each after a semicolon.

mismatch-count = { $wrong ->
    [one] { $wrong } of { COUNT($total, $noun) } is wrong ({ PERCENT($share) })
   *[other] { $wrong } of { COUNT($total, $noun) } are wrong ({ PERCENT($share) })
}
mismatch = { $extent ->
    [last-block] { mismatch-count }, all in the last partial block of { PLAIN($block) }
    [run] { mismatch-count }, all in { $columns }
    [rectangle] { mismatch-count }, all in { $columns } of { $rows }
   *[none] { mismatch-count }
}
    .advice = No known pattern fits. Work out that { NOUN($noun) } by hand, and print what its thread computes.
mismatch-place = { $flat ->
    [true] element { $index }
   *[false] ({ PLAIN($x) }, { PLAIN($y) })
}
mismatch-first = the first, { $place }, is { $actual } and should be { $expected }
mismatch-errors = values are off by { $mean } on average and { $largest } at most
mismatch-not-finite = { $count ->
    [one] { $count } value is
   *[other] { $count } values are
} { $which ->
    [infinite] infinite
    [nan] not a number (NaN)
   *[both] infinite or not a number
}
    .advice = An infinity comes from a division by 0 or from a result too large for its type. A NaN comes from 0/0, from the root or logarithm of a negative number, or from an infinity.
mismatch-negative = it is the negative of the right picture
mismatch-around = around { $place }, marked *
