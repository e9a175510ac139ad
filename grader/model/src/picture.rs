//! The pixels of a picture's file: PNG, JPEG, PPM, PGM or BMP.

use crate::{Data, Element, Shape, data::MAX_PIXELS};
use image::{DynamicImage, ImageDecoder, ImageReader};
use std::io::Cursor;

pub enum Undecodable {
    /// In the decoder's words.
    Damaged(String),
    TooLarge {
        width: u32,
        height: u32,
    },
}

#[derive(Clone, Copy)]
pub enum Channels {
    /// 1 for grey, 3 for RGB, 4 for RGBA.
    Exactly(usize),
    /// Grey or RGB, as the file is.
    WithoutAlpha,
    Own,
}

fn open(file: &[u8]) -> Result<DynamicImage, Undecodable> {
    let damaged = |cause: image::ImageError| Undecodable::Damaged(cause.to_string());
    let mut reader =
        ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(|cause| damaged(cause.into()))?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Undecodable::TooLarge { width, height });
    }
    DynamicImage::from_decoder(decoder).map_err(damaged)
}

fn shape_of(image: &DynamicImage, channels: Channels, element: Element) -> Shape {
    let channels = match channels {
        Channels::Exactly(count) => count,
        Channels::Own if image.color().has_alpha() => 4,
        Channels::Own | Channels::WithoutAlpha => 1 + 2 * usize::from(image.color().has_color()),
    };
    Shape { element, width: image.width() as usize, height: image.height() as usize, channels }
}

fn in_bytes(image: DynamicImage, channels: Channels) -> Data {
    let shape = shape_of(&image, channels, Element::U8);
    let bytes = match (image, shape.channels) {
        // The commonest conversion is made here, as the library is built with little optimisation.
        (DynamicImage::ImageRgba8(image), 3) => {
            let pixels = image.as_raw().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
            pixels.collect::<Vec<_>>().into_flattened()
        }
        (image, 4) => image.into_rgba8().into_raw(),
        (image, 3) => image.into_rgb8().into_raw(),
        (image, _) => image.into_luma8().into_raw(),
    };
    Data { shape, bytes }
}

/// With 8 bits for each channel.
pub fn decode(file: &[u8], channels: Channels) -> Result<Data, Undecodable> {
    Ok(in_bytes(open(file)?, channels))
}

/// The same, but a picture with deeper channels becomes an array, so that none of its bits is lost.
pub fn decode_whole(file: &[u8], channels: Channels) -> Result<Data, Undecodable> {
    let image = open(file)?;
    if image.color().bytes_per_pixel() == image.color().channel_count() {
        return Ok(in_bytes(image, channels));
    }
    let shape = shape_of(&image, channels, Element::U32);
    let values = match shape.channels {
        4 => image.into_rgba16().into_raw(),
        3 => image.into_rgb16().into_raw(),
        _ => image.into_luma16().into_raw(),
    };
    let shape = Shape { width: shape.width * shape.channels, channels: 1, ..shape };
    Ok(Data::from_values(shape, values.into_iter().map(f64::from)))
}

pub fn is_jpeg(file: &[u8]) -> bool {
    image::guess_format(file).is_ok_and(|format| format == image::ImageFormat::Jpeg)
}
