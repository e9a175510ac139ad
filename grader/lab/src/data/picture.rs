//! PNG and JPEG files.

use anyhow::{Result, anyhow, ensure};
use grader_model::{Data, Element, Shape, data::MAX_PIXELS, phrase};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader, codecs};
use std::path::Path;

/// Reads 8-bit pixels and drops alpha. `channels` is 3 for RGB, 1 for grey, or the file's own kind.
pub fn read_picture(path: &Path, channels: Option<usize>) -> Result<Data> {
    let name = path.display().to_string();
    let file = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let mut reader = file.map_err(|cause| anyhow!(phrase!("picture-unreadable", name, cause = cause.to_string())))?;
    let corrupt = |cause: image::ImageError| {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        anyhow!(phrase!("picture-damaged", cause = cause.trim_end_matches('.'), name))
    };
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MAX_PIXELS);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(corrupt)?;
    let (width, height) = decoder.dimensions();
    ensure!(u64::from(width) * u64::from(height) <= MAX_PIXELS, phrase!("picture-too-large", name, width, height));
    let image = DynamicImage::from_decoder(decoder).map_err(corrupt)?;
    let channels = channels.unwrap_or(if image.color().has_color() { 3 } else { 1 });
    let bytes = match (image, channels) {
        // The commonest conversion is made here, as the library is built with little optimisation.
        (DynamicImage::ImageRgba8(image), 3) => {
            let pixels = image.as_raw().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
            pixels.collect::<Vec<_>>().into_flattened()
        }
        (image, 3) => image.into_rgb8().into_raw(),
        (image, _) => image.into_luma8().into_raw(),
    };
    Ok(Data { shape: Shape { element: Element::U8, width: width as usize, height: height as usize, channels }, bytes })
}

fn encode(data: &Data, encoder: impl ImageEncoder) -> Result<()> {
    let colour = if data.shape.channels == 3 { ExtendedColorType::Rgb8 } else { ExtendedColorType::L8 };
    Ok(encoder.write_image(&data.bytes, data.shape.width.try_into()?, data.shape.height.try_into()?, colour)?)
}

fn encode_png(data: &Data) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    encode(data, codecs::png::PngEncoder::new(&mut file))?;
    Ok(file)
}

pub fn encode_small_png(data: &Data) -> Result<Vec<u8>> {
    use codecs::png::{CompressionType, FilterType, PngEncoder};
    let mut file = Vec::new();
    encode(data, PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive))?;
    Ok(file)
}

/// JPEG if the name asks for it, else PNG.
pub fn encode_for(data: &Data, path: &Path) -> Result<Vec<u8>> {
    if image::ImageFormat::from_path(path).ok() != Some(image::ImageFormat::Jpeg) {
        return encode_png(data);
    }
    let mut file = Vec::new();
    encode(data, codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 95))?;
    Ok(file)
}
