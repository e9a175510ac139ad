//! Pictures' files.

use anyhow::{Result, anyhow};
use grader_model::{
    Data, phrase,
    picture::{self, Channels, Undecodable},
};
use image::{ExtendedColorType, ImageEncoder, codecs};
use std::path::Path;

/// Reads 8-bit pixels.
pub fn read_picture(path: &Path, channels: Channels) -> Result<Data> {
    let name = path.display().to_string();
    let file = std::fs::read(path);
    let file = file.map_err(|cause| anyhow!(phrase!("picture-unreadable", name, cause = cause.to_string())))?;
    picture::decode(&file, channels).map_err(|fault| match fault {
        Undecodable::TooLarge { width, height } => anyhow!(phrase!("picture-too-large", name, width, height)),
        Undecodable::Damaged(cause) => {
            let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
            anyhow!(phrase!("picture-damaged", cause = cause.trim_end_matches('.'), name))
        }
    })
}

fn encode(data: &Data, encoder: impl ImageEncoder) -> Result<()> {
    let colour = match data.shape.channels {
        4 => ExtendedColorType::Rgba8,
        3 => ExtendedColorType::Rgb8,
        _ => ExtendedColorType::L8,
    };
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
    let colours = data.with_channels(0..data.shape.channels.min(3));
    encode(&colours, codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 95))?;
    Ok(file)
}
