//! NumPy's `.npy` files: little-endian, row-major arrays of one or two dimensions.

use super::{Data, Element, Shape};
use crate::files;
use anyhow::{Context, Result};
use regex_lite::Regex;
use std::path::Path;

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const TYPES: [(Element, &str); 7] = [
    (Element::U8, "|u1"),
    (Element::I32, "<i4"),
    (Element::U32, "<u4"),
    (Element::I64, "<i8"),
    (Element::U64, "<u8"),
    (Element::F32, "<f4"),
    (Element::F64, "<f8"),
];

pub fn encode(Data { shape, bytes }: &Data) -> Vec<u8> {
    let code = TYPES.iter().find(|known| known.0 == shape.element).map_or("", |known| known.1);
    let width = shape.width * shape.channels;
    let sizes = if shape.height == 1 { format!("{width},") } else { format!("{}, {width}", shape.height) };
    let header = format!("{{'descr': '{code}', 'fortran_order': False, 'shape': ({sizes}), }}");
    // The format wants the values to start at a multiple of 64 bytes.
    let header = format!("{header:117}\n");
    [MAGIC, &(header.len() as u16).to_le_bytes(), header.as_bytes(), bytes].concat()
}

fn decode(file: &[u8]) -> Option<Data> {
    let (len, rest) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (header, bytes) = rest.split_at_checked(u16::from_le_bytes(*len).into())?;
    let header = str::from_utf8(header).ok().filter(|header| !header.contains("True"))?;
    let element = TYPES.iter().find(|known| header.contains(known.1))?.0;
    let sizes = Regex::new(r"\((?:(\d+), *)?(\d+),?\)").ok()?.captures(header)?;
    let height = sizes.get(1).map_or(Ok(1), |height| height.as_str().parse()).ok()?;
    let shape = Shape { element, width: sizes[2].parse().ok()?, height, channels: 1 };
    (shape.bytes() == bytes.len() && !bytes.is_empty()).then(|| Data { shape, bytes: bytes.to_vec() })
}

pub fn read(path: &Path) -> Result<Data> {
    decode(&files::read(path)?).with_context(|| {
        let wanted = "a row-major array of one or two dimensions, of uint8 or of 32- or 64-bit numbers";
        format!("{} is damaged or of another kind; save it with numpy.save as {wanted}", path.display())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_survive_a_round_trip_and_a_cut_file_is_refused() {
        for (element, _) in TYPES {
            for height in [1, 3] {
                let data = Data::from_values(
                    Shape { element, width: 5, height, channels: 1 },
                    (0..5 * height).map(|n| n as f64),
                );
                let file = encode(&data);
                assert_eq!((file.len() - data.bytes.len()) % 64, 0);
                assert_eq!(decode(&file), Some(data));
                assert!((0..file.len()).all(|len| decode(&file[..len]).is_none()));
            }
        }
    }
}
