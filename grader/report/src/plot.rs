//! Measurements as SVG plots.

use crate::{
    text,
    words::{bytes, figure},
};
use anyhow::Result;
use plotters::{coord::Shift, prelude::*};

const WIDTH: u32 = 900;
/// Okabe and Ito's, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(60, 60, 60),
];
const FONT: (&str, u32) = ("sans-serif", 16);
const LEGEND_LINE: u32 = 20;

pub struct Series<T> {
    pub name: String,
    pub values: Vec<T>,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Whole powers of ten around the values.
fn decades(values: impl Iterator<Item = f64> + Clone) -> std::ops::Range<f64> {
    let powers = || values.clone().filter(|value| value.is_normal() && *value > 0.0).map(f64::log10);
    let (low, high) = (powers().reduce(f64::min).unwrap_or(0.0), powers().reduce(f64::max).unwrap_or(0.0));
    10f64.powf((low - 0.1).floor())..10f64.powf((high + 0.1).ceil())
}

/// The title, a caveat if there is one, and the legend, above a plot of this height.
fn page<T>(
    title: &str,
    caveat: Option<&str>,
    series: &[Series<T>],
    height: u32,
    draw: impl FnOnce(&Area) -> Result<()>,
) -> Result<String> {
    let (mut svg, top) = (String::new(), 64 + LEGEND_LINE * series.len() as u32);
    let page = SVGBackend::with_string(&mut svg, (WIDTH, top + height)).into_drawing_area();
    page.fill(&WHITE)?;
    page.draw(&Text::new(title, (16, 12), (FONT.0, 22)))?;
    caveat.map(|caveat| page.draw(&Text::new(caveat, (16, 38), FONT.into_font().color(&RED)))).transpose()?;
    for ((series, colour), y) in series.iter().zip(COLOURS).zip((64..).step_by(LEGEND_LINE as usize)) {
        page.draw(&Rectangle::new([(16, y), (36, y + 12)], colour.filled()))?;
        page.draw(&Text::new(series.name.as_str(), (44, y), FONT))?;
    }
    draw(&page.margin(top, 0, 0, 0))?;
    page.present()?;
    drop(page);
    Ok(svg)
}

/// A group of bars for each name, on a logarithmic axis of milliseconds.
pub fn times(title: &str, caveat: Option<&str>, names: &[&str], series: &[Series<f64>]) -> Result<String> {
    let (range, rows) = (decades(series.iter().flat_map(|series| series.values.iter().copied())), names.len() as f64);
    page(title, caveat, series, 80 + 60 * names.len() as u32, |area| {
        let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32;
        let mut chart = ChartBuilder::on(area)
            .margin(16)
            .margin_right(56)
            .x_label_area_size(44)
            .y_label_area_size(16 + 8 * longest)
            .build_cartesian_2d(range.clone().log_scale(), rows - 0.5..-0.5)?;
        let name = |row: &f64| {
            names.get(*row as usize).filter(|_| row.fract() == 0.0 && *row >= 0.0).unwrap_or(&"").to_string()
        };
        chart
            .configure_mesh()
            .disable_y_mesh()
            .light_line_style(TRANSPARENT)
            .y_labels(names.len() + 1)
            .y_label_formatter(&name)
            .x_label_formatter(&|&ms| figure(ms))
            .x_desc(text!("axis-time"))
            .label_style(FONT)
            .draw()?;
        let thick = 0.8 / series.len() as f64;
        for (position, (series, colour)) in series.iter().zip(COLOURS).enumerate() {
            let bars = || {
                series
                    .values
                    .iter()
                    .enumerate()
                    .map(|(row, &ms)| (ms.max(range.start), row as f64 - 0.4 + position as f64 * thick))
            };
            chart.draw_series(
                bars().map(|(ms, y)| Rectangle::new([(range.start, y), (ms, y + thick)], colour.filled())),
            )?;
            chart.draw_series(
                bars().map(|(ms, y)| EmptyElement::at((ms, y)) + Text::new(figure(ms), (4, 3), (FONT.0, 14))),
            )?;
        }
        Ok(())
    })
}

/// A line of GB/s over bytes for each series, on logarithmic axes.
pub fn rates(title: &str, caveat: Option<&str>, series: &[Series<(usize, f64)>]) -> Result<String> {
    let points = || series.iter().flat_map(|series| series.values.iter().copied());
    let powers = || points().map(|(size, _)| size.ilog2() as i32);
    let sizes = powers().min().unwrap_or(0)..powers().max().unwrap_or(1);
    page(title, caveat, series, 480, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(16)
            .margin_right(40)
            .x_label_area_size(44)
            .y_label_area_size(72)
            .build_cartesian_2d(sizes, decades(points().map(|(_, rate)| rate)).log_scale())?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .x_label_formatter(&|&power| bytes(1 << power))
            .y_label_formatter(&|&rate| figure(rate))
            .x_desc(text!("axis-size"))
            .y_desc(text!("axis-rate"))
            .label_style(FONT)
            .draw()?;
        for (series, colour) in series.iter().zip(COLOURS) {
            let line = || series.values.iter().map(|&(size, rate)| (size.ilog2() as i32, rate));
            chart.draw_series(LineSeries::new(line(), colour.stroke_width(2)))?;
            chart.draw_series(line().map(|point| Circle::new(point, 4, colour.filled())))?;
        }
        Ok(())
    })
}
