### Patterns of a wrong output that concern places: which are missing, wrong or moved.
###
### Every pattern has $picture, $flat (an array of one row) and $noun, which is `pixel` or `element`.

zero-value = { $picture ->
    [true] black
   *[false] zero
}
untouched = { $untouched ->
    [zero] { zero-value } or never written
    [input] left as in the input
   *[unwritten] never written
}
partly-unwritten = { $pattern }; { PERCENT($share) } of the output was never written

## The whole output.

not-written = { $untouched ->
    [unwritten] nothing was written to the output
   *[zero] the whole output is { zero-value } or was never written
}
    .advice = Does a store to the output exist, and does any thread reach it? Look for a guard that is always true, a result left in a local variable, or a host that copies back another buffer.
unchanged = the output is the same as the input
    .advice = The input reaches the output untouched. Look for a result that is computed and not stored, a loop that runs once or not at all, an index that ignores the loop's counter, or a host that copies back the input.
unstable = the output differs between two runs on the same input, in { PERCENT($fraction) } of its { NOUNS($noun) }
    .advice = The result depends on timing or on what memory held before. Look for a missing barrier or atomic, a buffer that is read and written in one launch, or memory that is read or added to before it is set.

## Part of the output is done. Places are counted in $unit, and $amount is a share such as 1/3 or 40%.

coverage-state = { $is_right ->
    [true] right
   *[false] written
}
coverage-work = { $picture ->
    [true] filtered
   *[false] computed
}
coverage-share = { $is_small ->
    [true] only { $amount } of the { NOUNS($unit) } are { coverage-work }
   *[false] { $amount } of the { NOUNS($unit) } are { coverage-work }
}
coverage-rest = { $untouched ->
    [unwritten] were never written
   *[other] are { untouched }
}
coverage-start = { $whole_rows ->
    [0] { $len ->
        [one] the first { $len } of { $total } is { coverage-state }, the rest { coverage-rest }
       *[other] the first { $len } of { $total } are { coverage-state }, the rest { coverage-rest }
    }
   *[other] { $more ->
        [0] { $rows } of { $height } are { coverage-state }, the rest { coverage-rest }
       *[other] { $rows } of { $height } and { COUNT($more, $unit) } more are { coverage-state }, the rest { coverage-rest }
    }
}
coverage-prefix = { coverage-share }: { coverage-start }
    .advice = The threads stop short. Compare the number of threads launched, and the limit in the guard, with the size of the output; and check that the index uses the block's number.
coverage-within-a-row = less than one row is { coverage-work }: { coverage-start }
    .advice = { coverage-prefix.advice }
coverage-last-block = the last partial block is missing: the first { $len } of { $total } { NOUNS($unit) }, a multiple of { PLAIN($block) }, are { coverage-state }, and the last { $left } { coverage-rest }
    .advice = Integer division rounds the number of blocks down. Round it up, as in `(n + threads - 1) / threads`, and guard the extra threads.
coverage-last-place = all but the last { NOUN($unit) } are { coverage-state }; it is { untouched }
    .advice = The guard is off by one: the last valid index is the size minus 1, and it must pass.
coverage-run = { coverage-share }: { $places } of { $total } are { coverage-state }, and the rest are { untouched }
    .advice = The index or the guard starts too late. Look for `>` in place of `>=`, a loop from 1, or an offset added to the thread's index.
coverage-rectangle = { coverage-share }: { $places } are { coverage-state }, and the rest are { untouched }
    .advice = The grid or the guard covers a smaller rectangle. Look for width and height swapped, a grid rounded down, or a row counted in pixels where bytes are meant.
rectangle-of-columns = { $columns } of { $width }
rectangle-of-rows = { $rows } of { $height }
rectangle-of-both = { rectangle-of-columns } in { rectangle-of-rows }
coverage-periodic = { coverage-share }: { $cycle ->
    [one-done] every { ORDINAL($period) } { NOUN($step) } is { coverage-state }, and the rest are { untouched }
    [one-missing] every { ORDINAL($period) } { NOUN($step) } is { untouched }
    [first-done] the first { $done } of every { $period } { NOUNS($step) } are { coverage-state }, and the rest are { untouched }
   *[some-done] { $done } of every { $period } { NOUNS($step) } are { coverage-state }, and the rest are { untouched }
}
    .advice = The index skips places. Look for a step or a multiplier that is too large, a block size in the index that differs from the launch's, or threads of each block that do nothing.
coverage-scattered = { coverage-share }: the others, in no simple layout, are { untouched }
    .advice = Some places get no thread, or their thread skips the store. Check that the index gives every place once, and look for a store inside a condition.

## Wrong along the edges.

edge = { $edge ->
    [0] left
    [1] right
    [2] top
   *[3] bottom
}
band-width = { $is_uneven ->
    [true] up to { COUNT($widest, $noun) }
   *[false] { COUNT($widest, $noun) }
}
band = { $extent ->
    [both-ends] a run of { band-width } at each end
    [start] a run of { band-width } at the start
    [end] a run of { band-width } at the end
    [all-edges] a band { band-width } wide on all four edges
    [one-edge] a band { band-width } wide on the { $edges } edge
   *[some-edges] a band { band-width } wide on the { $edges } edges
}
border-place = { $extent ->
    [corners] within { COUNT($width, $noun) } of the corners
   *[other] in { band }
}
border = { $tone ->
    [zero] it is wrong only { border-place }, { zero-value }
    [low] { $picture ->
        [true] it is wrong only { border-place }, darker
       *[false] it is wrong only { border-place }, too low
    }
    [high] { $picture ->
        [true] it is wrong only { border-place }, brighter
       *[false] it is wrong only { border-place }, too high
    }
   *[mixed] it is wrong only { border-place }
}
    .advice = { $tone ->
        [zero] Places near an edge get no result of their own. They need the same work as the rest, with the neighbours that exist.
        [low] Neighbours outside the image count as zero, or are skipped and still counted in the divisor.
        [high] Near an edge, more neighbours are added than are counted.
       *[mixed] The test for neighbours outside the image differs from the task's: clamped or wrapped where they should be skipped (or the reverse), `>` for `>=`, or a test on the flat index that lets a row run into the next.
    }
untouched-border = { band } is { untouched }
    .advice = The guard sends threads near an edge away. They must still store a result, from the neighbours that exist.

## Wrong along the boundaries of tiles.

seams = { $in_memory_order ->
    [true] it is wrong only at { $seams }, counted in memory order
   *[false] it is wrong only at { $seams }
}
    .advice = Threads at the edge of a block lack neighbours that belong to the next block. Load a halo as wide as the radius around each tile, and test neighbours against the image, not against the tile.
seam-single = every { ORDINAL($period) } { NOUN($unit) }
seam-before = the last { PLAIN($before) } of every { PLAIN($period) } { NOUNS($unit) }
seam-after = the first { PLAIN($after) } of every { PLAIN($period) } { NOUNS($unit) }
seam-even = { seam-single } ({ PLAIN($before) } on each side of the boundary)
seam-uneven = { seam-single } ({ PLAIN($before) } before and { PLAIN($after) } after the boundary)

## The right values in the wrong places.

shift = { $flat ->
    [true] the values are moved by { $dx }: each stands { $ways }
   *[false] the output is moved by ({ $dx }, { $dy }): { $ways }
}
    .advice = Reads and stores disagree on the position. Look for a window that is not centred (0 to 2r in place of −r to r), a halo's offset added or removed twice, or an index that starts from 1.
shift-way = { $way ->
    [early] { COUNT($distance, $noun) } too early
    [late] { COUNT($distance, $noun) } too late
    [left] { COUNT($distance, $noun) } to the left
    [right] { COUNT($distance, $noun) } to the right
    [up] { COUNT($distance, $noun) } up
   *[down] { COUNT($distance, $noun) } down
}

flip = { $displaced ->
    [true] { flip-mirror }, and displaced too
   *[false] { flip-mirror }
}
    .advice = An index counts from the wrong end, as in `height - 1 - y` or `n - 1 - i`. Row 0 is the top row, in the input and in the output alike.
flip-mirror = { $mirror ->
    [reversed] the output is in reverse order
    [rows] the output is upside down
    [both] the output is turned by 180°
    [all-bytes] the output is turned by 180° with red and blue swapped, so its bytes are in reverse order
    [row-bytes] the output is mirrored left to right with red and blue swapped, so each row's bytes are in reverse order
   *[columns] the output is mirrored left to right
}

stride = { $step ->
    [read-image] the image is read { $layout }
    [read-input] the input is read { $layout }
    [read-neighbours] each place's neighbours are looked up { $layout }
   *[store] the output is stored { $layout }
}
    .advice = Value `c` of pixel `(x, y)` is at `(y * width + x) * channels + c`, for reads and stores alike. Look for x and y swapped, height in place of width, a row length that is off, or a term without its `* channels`.
stride-planar = as three planes, all red then all green then all blue, in place of interleaved pixels
stride-transposed = transposed, column by column in place of row by row
stride-pixel-size = with { COUNT($used, $unit) } to a pixel in place of { $right }
stride-row = with rows of { $used } { NOUNS($unit) } in place of { $right }
stride-row-of-height = { stride-row }, which is the height
stride-row-sheared = { stride-row }, so it is sheared
scrambled = the output holds the right { NOUNS($noun) } in the wrong places
    .advice = { stride.advice }
