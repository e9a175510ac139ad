//! Reads a fault's cause from its figures. Advice that names a cause is given only on such evidence.

use grader_model::{
    ElementKind, Fault,
    finding::Cause,
    protocol::{Buffer, Figures, Problem, Reason, Thread, Touch},
};

/// The sizes of the usual elements. A copy that is this many times too long points to a `sizeof`.
const ELEMENT_SIZES: [usize; 3] = [2, 4, 8];
/// An unsigned index this close below 2^32 is taken for a negative one.
const WRAPS: i64 = 1 << 24;

pub fn of(fault: &Fault) -> Option<Cause> {
    let element = |touch: &Touch| fault.variable.as_ref().map_or(touch.size, |variable| variable.element).max(1);
    match &fault.problem {
        Problem::OutOfBounds(touch) => of_overrun(touch, element(touch), &fault.figures, fault.thread?),
        &Problem::BadIndex { index, .. } if index < 0 => Some(Cause::NegativeIndex),
        &Problem::BadIndex { index, .. } => swapped(fault.thread?, index),
        &Problem::Race { spans_blocks, .. } => match fault.figures.aliases {
            Some([first, second]) => Some(Cause::SameBuffer { first, second }),
            None => spans_blocks.then_some(Cause::AcrossBlocks),
        },
        Problem::Uninitialized { touch, .. } => of_unwritten(touch, element(touch), &fault.figures),
        &Problem::HostOverrun { size, buffer_size, .. } => match &fault.variable {
            Some(it) if it.kind == ElementKind::Pointer && it.extents.is_empty() => Some(Cause::AddressOfPointer),
            Some(it) if size == size_of::<usize>() && it.extents.is_empty() => Some(Cause::SizeOfPointer),
            _ => of_long_copy(size, buffer_size),
        },
        &Problem::Refused { reason: Reason::PastTheEnd { bytes, room, .. }, .. } => of_long_copy(bytes, room),
        _ => None,
    }
}

fn of_long_copy(bytes: usize, room: usize) -> Option<Cause> {
    ELEMENT_SIZES.into_iter().find(|times| times * room == bytes).map(|times| Cause::CopyOfMultiple { times })
}

/// Whether the launch was given this count, as one argument or as the product of two.
fn is_given(count: usize, integers: &[i64]) -> bool {
    let factors = || integers.iter().chain([&1]);
    factors().any(|a| factors().any(|b| a.checked_mul(*b) == Some(count as i64)))
}

fn of_overrun(touch: &Touch, element: usize, figures: &Figures, thread: Thread) -> Option<Cause> {
    let &Touch { offset, buffer_size: bytes, .. } = touch;
    match touch.buffer {
        Buffer::Freed | Buffer::Null | Buffer::Foreign { .. } | Buffer::OfDevice(_) => return None,
        Buffer::DynamicShared if bytes == 0 => return Some(Cause::NoDynamicSharedMemory),
        _ if offset < 0 || (-WRAPS..0).contains(&(offset / element as i64 - (1 << 32))) => {
            return Some(Cause::NegativeIndex);
        }
        _ => {}
    }
    let Figures { reach, pitch, ref integers, .. } = *figures;
    let reach = reach?;
    // Rows that are a whole element's size too far apart end near that many times the buffer.
    let steps_too_far =
        element > 1 && (bytes * element / 2 + 1..=bytes * element).contains(&reach) && reach > bytes * 3 / 2;
    if let Some(pitch) = pitch.filter(|_| steps_too_far) {
        return Some(Cause::PitchAsCount { pitch });
    }
    let (elements, is_whole) = (bytes / element, reach.is_multiple_of(element));
    let keeps_to_a_size = is_whole && is_given(reach / element, integers);
    let spare_thread = first_spare_thread(thread, elements, integers).filter(|_| !keeps_to_a_size);
    let has_its_count = is_given(elements, integers) && !is_given(bytes, integers);
    let counts_bytes = match is_given(bytes, integers) {
        true => reach <= bytes * element && !is_given(elements, integers) || reach == bytes * element,
        false => reach == bytes * element && spare_thread.is_none(),
    };
    let is_multiple = reach.is_multiple_of(bytes) && bytes > element;
    Some(match spare_thread {
        _ if element > 1 && counts_bytes && !has_its_count => Cause::CountForBytes { times: element, bytes },
        _ if reach <= bytes + element => Cause::OneTooFar,
        Some(index) if !is_multiple || integers.contains(&(index as i64)) => Cause::NoGuard { index },
        _ if is_multiple => Cause::Multiple { times: reach / bytes, bytes },
        _ if keeps_to_a_size => Cause::TooShort { reach, bytes },
        _ => Cause::Reaches { reach, bytes },
    })
}

/// The thread's index along an axis on which it is in the last block, if that index is just the size of the data.
fn first_spare_thread(at: Thread, elements: usize, integers: &[i64]) -> Option<u64> {
    let mut in_last_block = (0..3).filter(|&axis| at.block[axis] + 1 == at.grid_dim[axis] && at.thread[axis] > 0);
    let index = |axis: usize| u64::from(at.block[axis]) * u64::from(at.block_dim[axis]) + u64::from(at.thread[axis]);
    // Where the launch has two sizes that would fit the axis, the index may only happen to be the other one.
    let is_only_size = |axis: usize| {
        let extent = u64::from(at.grid_dim[axis]) * u64::from(at.block_dim[axis]);
        let sizes: Vec<_> =
            integers.iter().map(|&size| size as u64).filter(|size| (index(axis)..=extent).contains(size)).collect();
        !sizes.is_empty() && sizes.iter().all(|&size| size == index(axis))
    };
    in_last_block.find(|&axis| index(axis) == elements as u64 || is_only_size(axis)).map(index)
}

/// An array with one element for each block, which each thread indexes, was meant for the threads.
fn swapped(at: Thread, index: i64) -> Option<Cause> {
    let (blocks, threads) = (at.grid_dim[0], at.block_dim[0]);
    let fits = i64::from(blocks) == index && at.thread[0] == blocks && blocks.is_multiple_of(32);
    fits.then_some(Cause::GridAndBlockSwapped { blocks, threads })
}

fn of_unwritten(touch: &Touch, element: usize, figures: &Figures) -> Option<Cause> {
    let (bytes, filled) = (touch.buffer_size, figures.filled?);
    // A kernel without integers has its sizes in a struct, where they cannot be seen.
    let lacks = |count| !figures.integers.is_empty() && !is_given(count, &figures.integers);
    match figures.pitch {
        Some(pitch) if lacks(pitch) && lacks(pitch / element) => Some(Cause::PitchIgnored { pitch }),
        Some(_) => None,
        None if element > 1 && filled * element == bytes => Some(Cause::CountFilled { filled, bytes }),
        None => (filled < bytes).then_some(Cause::PartlyFilled { filled, bytes }),
    }
}
