//! NumPy's `.npy` files: little-endian, row-major arrays of one or two dimensions.

use anyhow::{Context, Result};
use grader_model::{Data, Element, Shape, phrase};
use grader_sys::files;
use npyz::{AutoSerialize, DType, NpyHeader, Order, WriteOptions, WriterBuilder};
use std::path::Path;

const TYPES: [(Element, &str); 7] = [
    (Element::U8, "|u1"),
    (Element::I32, "<i4"),
    (Element::U32, "<u4"),
    (Element::I64, "<i8"),
    (Element::U64, "<u8"),
    (Element::F32, "<f4"),
    (Element::F64, "<f8"),
];

pub fn encode(data: &Data) -> Result<Vec<u8>> {
    match data.shape.element {
        Element::U8 => encode_as(data, u8::from_le_bytes),
        Element::I32 => encode_as(data, i32::from_le_bytes),
        Element::U32 => encode_as(data, u32::from_le_bytes),
        Element::I64 => encode_as(data, i64::from_le_bytes),
        Element::U64 => encode_as(data, u64::from_le_bytes),
        Element::F32 => encode_as(data, f32::from_le_bytes),
        Element::F64 => encode_as(data, f64::from_le_bytes),
    }
}

fn encode_as<T: AutoSerialize, const N: usize>(data: &Data, value: fn([u8; N]) -> T) -> Result<Vec<u8>> {
    let sizes = [data.shape.height as u64, (data.shape.width * data.shape.channels) as u64];
    let sizes = if data.shape.height == 1 { &sizes[1..] } else { &sizes };
    let mut file = Vec::new();
    let mut writer = WriteOptions::new().default_dtype().shape(sizes).writer(&mut file).begin_nd()?;
    writer.extend(data.bytes.as_chunks().0.iter().copied().map(value))?;
    writer.finish()?;
    Ok(file)
}

fn decode(mut file: &[u8]) -> Option<Data> {
    let header = NpyHeader::from_reader(&mut file).ok().filter(|header| header.order() == Order::C)?;
    let DType::Plain(code) = header.dtype() else { return None };
    let element = TYPES.iter().find(|known| known.1 == code.to_string())?.0;
    let (height, width) = match *header.shape() {
        [width] => (1, width),
        [height, width] => (height, width),
        _ => return None,
    };
    let shape = Shape { element, width: width as usize, height: height as usize, channels: 1 };
    (shape.bytes() == file.len() && !file.is_empty()).then(|| Data { shape, bytes: file.to_vec() })
}

pub fn read(path: &Path) -> Result<Data> {
    decode(&files::read(path)?).with_context(|| phrase!("array-unreadable", path = path.display().to_string()))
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
                let file = encode(&data).unwrap();
                assert_eq!(decode(&file), Some(data));
                assert!((0..file.len()).all(|len| decode(&file[..len]).is_none()));
            }
        }
    }

    #[test]
    fn arrays_of_other_kinds_and_absurd_sizes_are_refused() {
        let file = |code: &str, fortran: &str, sizes: &str| {
            let header = format!("{{'descr': '{code}', 'fortran_order': {fortran}, 'shape': ({sizes}), }}");
            [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), &[0; 16]].concat()
        };
        assert_eq!(decode(&file("<f4", "False", "2, 2")).map(|data| data.shape.height), Some(2));
        assert_eq!(decode(&file("<f4", "True", "2, 2")), None);
        assert_eq!(decode(&file(">f4", "False", "4,")), None);
        assert_eq!(decode(&file("<f4", "False", "1, 2, 2")), None);
        assert_eq!(decode(&file("<f4", "False", "99999999999, 99999999999")), None);
    }
}
