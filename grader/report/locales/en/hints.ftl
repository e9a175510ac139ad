### The hints for a mistake that nobody seeded. None may tell the edit that mends it.

hint-heading-own = { $exercise } · a mistake of your own
hint-searching = Looking for the line by trying small changes to a copy of your code, for up to 30 s…
hint-progress = Looking for the line: { $tried } changes tried on a copy of your code, in { $taken } (Ctrl-C stops)
hint-none-given = There are no more hints, as this course gives none.
hint-unknown = I don't know where the mistake is: no small change that I tried makes the cases pass, so there may be several, or a larger one.
hint-shows-at = It shows at { $place }, which need not be where it starts.
hint-changed-lines = Since the check before this one, you have changed { $changes }.
hint-usual-causes = For this symptom in general: { $advice }
hint-use-the-debugger = `grader debug { $exercise }` stops where it first goes wrong, and `grader diff { $exercise }` shows all that you have changed.
hint-in-your-code = In your code, look at { $place }. { $support }

## The second step: the part of the code.

hint-follow-one = Follow the first thread and the last through it, statement by statement.
hint-follow-two = Imagine one thread far ahead of another there.
hint-follow = { $purpose ->
        [launch] Follow the numbers that go into the launch.
        [memory] Follow the sizes of the buffers, and what is copied between them.
        [loop] Follow a loop through its first turn and its last.
        [test] Follow what decides which threads or elements take part.
        [index] Follow how an index is worked out.
        [setting] Go through the constants, and what depends on each.
       *[value] Follow the values that are computed there, for one small case.
    }
hint-part = { $has_lines ->
        [false] The mistake is in { $file }.
       *[true] { $has_function ->
            [true] The mistake is in `{ $function }`, within lines { PLAIN($first) }–{ PLAIN($last) } of { $file }.
           *[false] The mistake is within lines { PLAIN($first) }–{ PLAIN($last) } of { $file }.
        }
    }

## The third step: the line, a question about it, and why it is believed.

hint-line = { $is_gap ->
        [true] Something is missing at { $file }:{ PLAIN($line) }, after line { PLAIN($before) }.
       *[false] Look at { $file }:{ PLAIN($line) }: `{ $quoted }`.
    }
support-proof = A change there alone makes every case pass.
support-pair = There is a second mistake elsewhere: with both changed, every case passes.
support-stage = With a change there, only the lab's own bugs show. That is good evidence, but no proof.
support-improvement = A change there mends a part of what is wrong, but the cases still fail, so this is not proved.
support-compiler = The compiler stops there, and the cause may be on the line before.

## The kinds of mistake. Each has a name, the idea that the first hint gives, and the question of the third.

concept-of-purpose = { $purpose ->
        [launch] This is about the launch: it must start a thread for each piece of the work, and give the kernel what it expects.
        [memory] This is about sizes and copies: each buffer must hold, and be given, all that the kernel uses.
        [loop] This is about a loop's range: where it starts, how it steps and where it stops.
        [test] This is about a condition: it must let through exactly those threads or elements that have work to do.
        [index] This is about indexing: each thread must find its own elements, in memory that is one long row.
        [setting] This is about a constant: it must agree with the data, and with the code that relies on it.
       *[value] This is about what the code computes: each step must use the right values, in the right way.
    }

idea-bound = a comparison
    .concept = This is about a boundary: a comparison decides whether the first or the last value is inside a range.
    .question = Which are the first and the last value that this lets through, and which should they be?
idea-condition = a condition
    .concept = { concept-of-purpose }
    .question = Say the condition aloud, for one thread that should meet it and one that should not. Is it right for both?
idea-operator = an operator
    .concept = { concept-of-purpose }
    .question = Work it out by hand, with small numbers. Does each operator do what you mean?
idea-update = an update
    .concept = This is about how a variable changes from one step to the next.
    .question = What should the variable hold after this has run twice, and what does it hold?
idea-constant = a number
    .concept = { concept-of-purpose }
    .question = Where does each number on this line come from? Is it right for every case?
idea-axis = an axis or a field
    .concept = This is about axes and fields: `.x`, `.y` and `.z` each belong to one direction, or to one channel.
    .question = Which direction or channel is this line about? Does every part of it agree?
idea-builtin = a built-in variable
    .concept = This is about a thread's place in the grid: `threadIdx` and `blockIdx` are positions, and `blockDim` and `gridDim` are sizes.
    .question = What does this give for thread 1 of block 2, and what should it give?
idea-variable = the wrong variable
    .concept = { concept-of-purpose }
    .question = Say what each name on this line stands for. Is each the one that you mean?
idea-missing-term = a missing term or factor
    .concept = { concept-of-purpose }
    .question = What does this count: bytes, elements, rows or threads, and from where? Work it out for a small case. What is left out?
idea-extra-term = a term or factor too many
    .concept = { concept-of-purpose }
    .question = Work it out for a small case. Can you say why each part of it is there?
idea-rounding = rounding
    .concept = This is about rounding: a division of integers drops its remainder.
    .question = What does this give when the division does not come out even? Is that enough?
idea-grouping = the order of operations
    .concept = { concept-of-purpose }
    .question = In which order are the operators applied? Is that the order that you mean?
idea-order = two things exchanged
    .concept = { concept-of-purpose }
    .question = Say what belongs in each position on this line. Is everything in its own?
idea-function = the wrong function
    .concept = This is about what a library's function does, which may not be what its name suggests.
    .question = What exactly does the function on this line do? Is that what you need?
idea-barrier = a barrier
    .concept = This is about order between threads: each runs at its own pace, unless something makes it wait.
    .question = Which threads use the same memory before this point and after it? What makes all of them wait for each other?
idea-wait = a missing wait
    .concept = This is about order between the host and the device: a launch returns before its kernel has run.
    .question = What does the host use next, and how does it know that the device has finished with it?
idea-guard = a guard
    .concept = This is about which threads may do what: not every thread has an element, and not every element has all its neighbours.
    .question = Which threads get this far? For which of them is the next access not theirs to make?
idea-atomic = an update that is not atomic
    .concept = This is about an update that many threads make: it is a read and then a write, and others can come between the two.
    .question = What is left in memory when two threads run this at the same moment?
idea-initial-value = a first value
    .concept = This is about where a value starts: variables and memory hold anything until they are set.
    .question = What does it hold just before it is first used, and what must it hold?
idea-type = a type
    .concept = This is about types: each has a size, a range and a precision, and a conversion can lose any of them.
    .question = Which are the largest and the smallest value here, and can there be a fraction? Does each type fit that?
idea-sharing = shared or local memory
    .concept = This is about who sees a variable: each thread has its own, unless the block shares it.
    .question = How many copies of this variable does a block have, and how many should it have?
idea-copy = a copy
    .concept = This is about the two memories: the host and the device each see only their own, and data must be moved between them.
    .question = Where are the data at this point, and where does the next step look for them?
idea-extra-statement = a statement too many
    .concept = This is about which steps a thread takes: one too many can undo other work, or keep it from being done.
    .question = What is this statement for, and what does it undo or cut short?
idea-missing-update = a missing update
    .concept = This is about how a variable changes from one turn of a loop to the next.
    .question = Which variables should differ in the loop's next turn? What changes each of them?
idea-placement = a statement in the wrong place
    .concept = This is about when a statement runs: how often, in which threads, and before or after what.
    .question = Which threads run this, how many times, and what must have happened by then?
idea-flow = the flow of control
    .concept = This is about the flow of control: which statements a branch or a loop governs, and where a jump leads.
    .question = Which statement runs next after this one? Is that the one that you mean?
idea-change = a changed line
    .concept = { concept-of-purpose }
    .question = You have changed this. What did it do before, and what does it do now?
idea-syntax = code that does not build
    .concept = The code does not build, and only the first error matters, as the rest often follow from it.
    .question = What does the error say is expected here, or is unknown?
